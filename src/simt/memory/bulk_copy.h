/* cp.async.bulk: one thread copies a range between global and shared memory. The bytes move at
 * once, and only the timed engine makes a warp wait for them. */
#pragma once

#include "simt/op_handlers.h"

OpHandler bulk_copy_execute;

/* The range that one lane's cp.async.bulk copies. */
typedef struct {
    uint64_t to, from;
    uint32_t bytes;
} BulkCopy;

BulkCopy bulk_copy_of(const Warp *warp, const Op *op, int lane);

/* Returns the lanes that start a copy. SASS starts one copy for the whole warp, from its uniform
 * registers. */
INLINE Set bulk_copy_lanes(const Op *op, Set enabled) {
    return op->is_sass ? enabled & -enabled : enabled;
}
