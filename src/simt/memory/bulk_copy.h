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

BulkCopy bulk_copy_of(const Warp *warp, const LoweredOp *op, int lane);

/* Returns the lanes that start a copy. SASS starts one copy for the whole warp, from its uniform
 * registers. */
INLINE Bitmask bulk_copy_lanes(const LoweredOp *op, Bitmask enabled) {
    return op->is_sass ? enabled & -enabled : enabled;
}

enum { BULK_PIECE_BYTES = VREG_LANES * BULK_ALIGNMENT };

/* The engine for bulk copies (TMA) asks global memory as a warp would whose lanes each move 16
 * bytes. Returns the access that starts `at` bytes into the copy. */
INLINE Access bulk_copy_piece(BulkCopy copy, bool stores, uint32_t at) {
    int lanes = (int)MIN((copy.bytes - at) / BULK_ALIGNMENT, VREG_LANES);
    Access access = {.space = SPACE_GLOBAL,
                     .lanes = first_bits(lanes),
                     .bytes = BULK_ALIGNMENT,
                     .loads = !stores,
                     .stores = stores,
                     .lowest = (stores ? copy.to : copy.from) + at};
    for (int lane = 0; lane < MAX_LANES; lane++)
        access.highest = access.address[lane] =
            access.lowest + (uint64_t)MIN(lane, lanes - 1) * BULK_ALIGNMENT;
    return access;
}
