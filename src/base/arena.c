#include "base/arena.h"

#include "base/bits.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

/* The first chunk is small, since many arenas hold a single expression. */
enum { FIRST_CHUNK_BYTES = 512, CHUNK_BYTES = 32 << 10 };

struct Chunk {
    Chunk *previous;
    max_align_t bytes[];
};

static void *or_exit(void *memory) {
    if (!memory) {
        fputs("warploom: out of memory\n", stderr);
        exit(2);
    }
    return memory;
}

void *allocate(size_t count, size_t size) {
    return or_exit(calloc(MAX(count, 1), MAX(size, 1)));
}

void *reallocate(void *memory, size_t count, size_t size) {
    return or_exit(realloc(memory, MAX(count * size, 1)));
}

void prefer_large_pages(void *memory, size_t size) {
#ifdef MADV_HUGEPAGE
    enum { LARGE_PAGE = 2 << 20 };
    size_t skipped = -(uintptr_t)memory % LARGE_PAGE;
    if (size >= skipped + LARGE_PAGE)
        madvise((char *)memory + skipped, (size - skipped) / LARGE_PAGE * LARGE_PAGE,
                MADV_HUGEPAGE);
#else
    (void)memory, (void)size;
#endif
}

void *arena_take(Arena *arena, size_t count, size_t size) {
    size_t bytes = (size_t)round_up((int64_t)MAX(count * size, 1), _Alignof(max_align_t));
    if (bytes > arena->left) {
        arena->left = MAX(bytes, arena->chunks ? CHUNK_BYTES : FIRST_CHUNK_BYTES);
        Chunk *chunk = allocate(1, sizeof *chunk + arena->left);
        chunk->previous = arena->chunks;
        arena->chunks = chunk;
        arena->next = (char *)chunk->bytes;
    }
    void *memory = arena->next;
    arena->next += bytes;
    arena->left -= bytes;
    return memory;
}

char *arena_string(Arena *arena, const char *text, size_t length) {
    return memcpy(arena_take(arena, length + 1, 1), text, length);
}

void arena_free(Arena *arena) {
    while (arena->chunks) {
        Chunk *previous = arena->chunks->previous;
        free(arena->chunks);
        arena->chunks = previous;
    }
    *arena = (Arena){0};
}

void *arena_grow(Arena *arena, void *items, int count, int *room, size_t size) {
    if (count < *room) {
        memset((char *)items + count * size, 0, size);
        return items;
    }
    *room = MAX(4, count * 2);
    void *larger = arena_take(arena, *room, size);
    return count ? memcpy(larger, items, count * size) : larger;
}
