/* Zeroed memory that is freed all at once, so work can raise an error anywhere without a leak. */
#pragma once

#include "base/text.h"

#include <stddef.h>
#include <string.h>

/* What to do when the system has no memory left. `leave` does not return. */
typedef struct {
    void (*leave)(void *context);
    void *context;
} OutOfMemoryHandler;

typedef struct Chunk Chunk;
typedef struct Arena Arena;
struct Arena {
    OutOfMemoryHandler on_out_of_memory; /* error_try sets it for the time of its work */
    Chunk *chunks;
    size_t left; /* bytes in the newest chunk, from `next` on */
    char *next;
    Arena *scratch, *sibling; /* its first child, and the next child of its parent */
};

void *arena_take(Arena *arena, size_t count, size_t size);
/* As arena_take, but the memory starts on one of the host's cache lines. */
void *arena_take_aligned(Arena *arena, size_t count, size_t size);
/* The copy is aligned as by arena_take_aligned. */
void *arena_copy(Arena *arena, const void *bytes, size_t size);
char *arena_string(Arena *arena, const char *text, size_t length);
/* As sprintf, with no limit on the length. */
char *arena_format(Arena *arena, const char *format, ...) PRINTF(2);
/* Makes a child arena for temporary data. It may be freed early, and goes with its parent at the
 * latest. */
Arena *arena_scratch(Arena *parent);
void arena_free(Arena *arena);
#define NEW(arena, Type, count) ((Type *)arena_take(arena, count, sizeof(Type)))

/* A list that grows in an arena. APPEND gives the new, zeroed item, and may move the others. */
#define LIST(Type)                                                                                 \
    struct {                                                                                       \
        Type *items;                                                                               \
        int count, room;                                                                           \
    }
#define APPEND(arena, list)                                                                        \
    ((list).items = (list).count < (list).room ? (list).items                                      \
                                               : arena_grow(arena, (list).items, (list).count,     \
                                                            &(list).room, sizeof *(list).items),   \
     memset(&(list).items[(list).count], 0, sizeof *(list).items), &(list).items[(list).count++])
/* An empty list has no items to point past. */
#define EACH(Type, item, list)                                                                     \
    /* NOLINTNEXTLINE(bugprone-macro-parentheses): a type takes none */                            \
    for (Type * (item) = (list).items; (item) && (item) < (list).items + (list).count; (item)++)
void *arena_grow(Arena *arena, void *items, int count, int *room, size_t size);
