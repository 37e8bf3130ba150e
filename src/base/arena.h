/* Allocation. Running out of memory ends the program; input limits keep that far away. */
#pragma once

#include <stddef.h>

void *allocate(size_t count, size_t size);
void *reallocate(void *memory, size_t count, size_t size);

/* A hint for a large block that is used all over, where the system takes such hints. */
void prefer_large_pages(void *memory, size_t size);

/* Zeroed memory that is freed all at once, so a loader can give up anywhere without a leak. */
typedef struct Chunk Chunk;
typedef struct {
    Chunk *chunks;
    size_t left;
    char *next;
} Arena;

void *arena_take(Arena *arena, size_t count, size_t size);
char *arena_string(Arena *arena, const char *text, size_t length);
void arena_free(Arena *arena);
#define NEW(arena, Type, count) ((Type *)arena_take(arena, count, sizeof(Type)))

/* A list that grows in an arena. APPEND gives the new, zeroed item, and may move the others. */
#define LIST(Type)                                                                                 \
    struct {                                                                                       \
        Type *items;                                                                               \
        int count, room;                                                                           \
    }
#define APPEND(arena, list)                                                                        \
    ((list).items =                                                                                \
         arena_grow(arena, (list).items, (list).count, &(list).room, sizeof *(list).items),        \
     &(list).items[(list).count++])
/* An empty list has no items to point past. */
#define EACH(Type, item, list)                                                                     \
    /* NOLINTNEXTLINE(bugprone-macro-parentheses): a type takes none */                            \
    for (Type * (item) = (list).items; (item) && (item) < (list).items + (list).count; (item)++)
void *arena_grow(Arena *arena, void *items, int count, int *room, size_t size);
