#include "base/arena.h"

#include "base/bits.h"
#include "base/block_pool.h"

#include <assert.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

/* The first chunk is small, since many arenas hold a single expression. */
enum { FIRST_CHUNK_BYTES = 512, CHUNK_BYTES = 32 << 10 };

struct Chunk {
    Chunk *previous;
    size_t room;
    max_align_t bytes[];
};

static BlockPool spare_chunks = {.block_bytes = sizeof(Chunk) + CHUNK_BYTES};

static Chunk *zeroed_chunk(size_t room) {
    if (room != CHUNK_BYTES)
        return calloc(1, sizeof(Chunk) + room);
    Chunk *chunk = block_pool_take(&spare_chunks);
    return chunk ? memset(chunk, 0, spare_chunks.block_bytes) : NULL;
}

static void add_chunk(Arena *arena, Chunk *chunk, size_t room) {
    assert(arena->on_out_of_memory.leave);
    if (!chunk) {
        arena->on_out_of_memory.leave(arena->on_out_of_memory.context);
        __builtin_unreachable();
    }
    chunk->room = room;
    chunk->previous = arena->chunks;
    arena->chunks = chunk;
}

void *arena_take(Arena *arena, size_t count, size_t size) {
    size_t bytes = (size_t)round_up((int64_t)MAX(count * size, 1), _Alignof(max_align_t));
    if (bytes > arena->left) {
        size_t room = MAX(bytes, arena->chunks ? CHUNK_BYTES : FIRST_CHUNK_BYTES);
        add_chunk(arena, zeroed_chunk(room), room);
        arena->left = room;
        arena->next = (char *)arena->chunks->bytes;
    }
    void *memory = arena->next;
    arena->next += bytes;
    arena->left -= bytes;
    return memory;
}

static void *at_cache_line(void *bytes) {
    return (char *)bytes + -(uintptr_t)bytes % CACHE_LINE;
}

void *arena_take_aligned(Arena *arena, size_t count, size_t size) {
    return at_cache_line(arena_take(arena, count * size + CACHE_LINE, 1));
}

/* A large copy gets a chunk of its own, which need not be zeroed first. */
void *arena_copy(Arena *arena, const void *bytes, size_t size) {
    if (size <= CHUNK_BYTES)
        return memcpy(arena_take_aligned(arena, size, 1), bytes, size);
    add_chunk(arena, malloc(sizeof(Chunk) + size + CACHE_LINE), size + CACHE_LINE);
    return memcpy(at_cache_line(arena->chunks->bytes), bytes, size);
}

char *arena_string(Arena *arena, const char *text, size_t length) {
    return memcpy(arena_take(arena, length + 1, 1), text, length);
}

Arena *arena_scratch(Arena *parent) {
    Arena *scratch = NEW(parent, Arena, 1);
    *scratch = (Arena){.on_out_of_memory = parent->on_out_of_memory, .sibling = parent->scratch};
    return parent->scratch = scratch;
}

void arena_free(Arena *arena) {
    for (Arena *scratch = arena->scratch; scratch; scratch = scratch->sibling)
        arena_free(scratch);
    while (arena->chunks) {
        Chunk *previous = arena->chunks->previous;
        if (arena->chunks->room == CHUNK_BYTES)
            block_pool_return(&spare_chunks, arena->chunks);
        else
            free(arena->chunks);
        arena->chunks = previous;
    }
    *arena = (Arena){.on_out_of_memory = arena->on_out_of_memory, .sibling = arena->sibling};
}

void *arena_grow(Arena *arena, void *items, int count, int *room, size_t size) {
    *room = MAX(4, count * 2);
    void *larger = arena_take(arena, *room, size);
    return count ? memcpy(larger, items, count * size) : larger;
}

char *arena_format(Arena *arena, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    size_t size = (size_t)vsnprintf(NULL, 0, format, arguments) + 1;
    va_end(arguments);
    char *text = NEW(arena, char, size);
    va_start(arguments, format);
    vsnprintf(text, size, format, arguments);
    va_end(arguments);
    return text;
}
