#include "simt/memory/async_copy.h"

#include "simt/lower/lane_values.h"
#include "simt/memory/gather_scatter.h"

#include <inttypes.h>

enum { MAX_COPY_BYTES = 16 };

/* Returns how many bytes a lane reads, by the operand src-size or ignore-src. The rest of its
 * destination becomes zeros. */
INLINE int bytes_to_read(const Warp *warp, const LoweredOp *op, int lane, int size) {
    const Operand *operand = &op->instruction->sources.items[COPY_READ];
    uint32_t value = (uint32_t)warp_read_lane(warp, op->sources[COPY_READ], lane);
    if (operand->type == PRED)
        return (value != 0) != operand->negated ? 0 : size;
    if (value > (uint32_t)size)
        warp_fault(warp, FAULT_INSTRUCTION, lane, "it reads %" PRIu32 " bytes for a copy of %d",
                   value, size);
    return (int)MIN(value, (uint32_t)size);
}

/* The lanes of a slice that read all their bytes. */
INLINE uint32_t whole_readers(const Warp *warp, const LoweredOp *op, int slice, int size) {
    const Operand *operand = &op->instruction->sources.items[COPY_READ];
    const uint32_t *values = vreg_at(&warp->files[slice], op->sources[COPY_READ].low)->lane;
    uint32_t lanes = lanes_holding(values, operand->type == PRED ? 0 : size);
    return operand->type == PRED && operand->negated ? ~lanes : lanes;
}

typedef uint8_t LaneBytes[MAX_COPY_BYTES];

/* Both halves of a copy return false after a fault. */
INLINE bool read_slice(Warp *warp, const LoweredOp *op, int slice, uint32_t lanes, int size,
                       Access *access, LaneBytes *data) {
    LaneAddresses from;
    from.space = SPACE_GLOBAL;
    from.slice = slice;
    from.lanes = lanes & whole_readers(warp, op, slice, size);
    uint64_t offset = op->instruction->sources.items[COPY_OFFSET].value;
    gather_scatter_read_operand(warp, op->sources[COPY_FROM], offset, &from);
    if (from.lanes && !gather_scatter_locate(warp, access, &from))
        return false;
    EACH_BIT (lane, from.lanes)
        memcpy(data[lane], from.bytes[lane], size);
    EACH_BIT (lane, lanes & ~from.lanes) {
        int in_warp = slice * VREG_LANES + lane, bytes = bytes_to_read(warp, op, in_warp, size);
        uint64_t address = warp_read_lane(warp, op->sources[COPY_FROM], in_warp) + offset;
        const uint8_t *part =
            bytes ? lane_access_add(warp, access, in_warp, SPACE_GLOBAL, address, bytes) : NULL;
        memset(data[lane], 0, size);
        if (part)
            memcpy(data[lane], part, bytes);
    }
    return !warp->grid->state.outcome;
}

INLINE bool write_slice(Warp *warp, const LoweredOp *op, int slice, uint32_t lanes, int size,
                        Access *access, LaneBytes *data) {
    LaneAddresses to;
    to.space = SPACE_SHARED;
    to.slice = slice;
    to.lanes = lanes;
    gather_scatter_read_operand(warp, op->sources[COPY_TO], op->instruction->offset, &to);
    if (lanes && !gather_scatter_locate(warp, access, &to))
        return false;
    EACH_BIT (lane, lanes)
        lane_access_write(warp, to.bytes[lane], data[lane], size);
    return true;
}

INLINE void copy_lanes(Warp *warp, const LoweredOp *op, Bitmask enabled, Accesses *accesses,
                       int size) {
    LaneBytes data[MAX_LANES / VREG_LANES][VREG_LANES];
    Access *access = lane_access_begin(accesses, size, false);
    for (int slice = 0; slice < warp->grid->slices; slice++)
        if (!read_slice(warp, op, slice, slice_lanes(enabled, slice), size, access, data[slice]))
            return;
    lane_access_end(warp, accesses);
    access = lane_access_begin(accesses, size, true);
    for (int slice = 0; slice < warp->grid->slices; slice++)
        if (!write_slice(warp, op, slice, slice_lanes(enabled, slice), size, access, data[slice]))
            return;
    lane_access_end(warp, accesses);
}

/* With a constant size, a lane's bytes move in one instruction of the host. */
OP_HANDLER(async_copy_to_shared) {
    switch (op->instruction->sources.items[COPY_SIZE].value) {
    case 4: copy_lanes(warp, op, enabled, accesses, 4); break;
    case 8: copy_lanes(warp, op, enabled, accesses, 8); break;
    default: copy_lanes(warp, op, enabled, accesses, MAX_COPY_BYTES); break;
    }
}
