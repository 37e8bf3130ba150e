/* The heap that a kernel's malloc takes from: one allocation, which holds its own bookkeeping so
 * that snapshots keep the bookkeeping too. */
#pragma once

#include "gpu/memory.h"
#include "isa/heap_layout.h"

/* The block's address, or 0 if there is no room. */
uint64_t heap_malloc(Memory *memory, Allocation *heap, uint64_t bytes);
/* The bytes of the block, or -1 if none starts at the address. */
int64_t heap_free(Memory *memory, Allocation *heap, uint64_t address);
/* How many bytes from the start of the address's unit belong to a block, up to two units. */
int heap_bytes_at(const Allocation *heap, uint64_t address);
