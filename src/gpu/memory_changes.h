/* Tells whether global memory is as it was at some earlier time, and records how it has changed,
 * so that the same change can be made again. Both count in which bytes have been written, as
 * written.h has that. Neither looks at the grid's barrier, whose phase flips at each use and
 * decides nothing. */
#pragma once

#include "gpu/memory.h"

/* Each page keeps its hash until it is written, so only the pages that have been written since the
 * last call are read. Returns 0, and reads none, if they have more than `most_bytes`. */
uint64_t memory_hash(Memory *memory, int64_t most_bytes);

typedef struct {
    uint64_t address; /* of the allocation */
    int64_t number;
    uint64_t hash;
    const uint8_t *bytes;
} ChangedPage;

typedef struct {
    uint64_t address;
    int64_t count;
    const uint8_t *bits; /* null if all bytes are written */
} ChangedMarks;

typedef struct {
    LIST(ChangedPage) pages;
    LIST(ChangedMarks) marks;
} MemoryChanges;

/* The `written_count` of each allocation, by its index. */
const int64_t *memory_written_counts(Arena *arena, const Memory *memory);
/* The changes since the last memory_hash, when the allocations had those `written_counts`. They
 * point at the memory's own bytes. */
MemoryChanges memory_changes_find(Arena *arena, Memory *memory, const int64_t *written_counts);
/* The bytes that a copy takes. */
int64_t memory_changes_bytes(const Memory *memory, const MemoryChanges *changes);
MemoryChanges memory_changes_copy(Arena *arena, const Memory *memory, const MemoryChanges *changes);
/* The memory must be as it was before the changes. */
void memory_changes_apply(Memory *memory, const MemoryChanges *changes);
