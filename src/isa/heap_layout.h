/* The size of the device heap, from which a kernel's malloc takes memory. A front end needs the
 * size to declare the heap's symbol, and gpu/heap.c manages the contents.
 *
 * The heap is a number of units, then one byte of bookkeeping for each unit, and then a tail. */
#pragma once

#include "base/bits.h"

enum { HEAP_UNIT = 16, HEAP_TAIL_BYTES = 16 };

/* The bytes, with the bookkeeping, of a heap that can give out `capacity` bytes. */
INLINE int64_t heap_span(int64_t capacity) {
    return divide_up(capacity, HEAP_UNIT) * (HEAP_UNIT + 1) + HEAP_TAIL_BYTES;
}
