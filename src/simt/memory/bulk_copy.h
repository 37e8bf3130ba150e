/* Asynchronous copies and barriers. Values move at once; timing/async_copy_waits.c times them. */
#pragma once

#include "simt/op_handlers.h"

OpHandler async_copy_to_shared, bulk_copy_execute, mbarrier_execute, mbarrier_read_pending_count;

/* What one lane's cp.async.bulk moves. */
typedef struct {
    uint64_t to, from;
    uint32_t bytes;
} BulkCopy;

BulkCopy bulk_copy_of(const Warp *warp, const Op *op, int lane);

/* Machine code starts one copy for the whole warp, from its uniform registers. */
INLINE Set bulk_copy_lanes(const Op *op, Set enabled) {
    return op->is_sass ? enabled & -enabled : enabled;
}
