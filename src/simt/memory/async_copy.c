#include "simt/memory/async_copy.h"

#include "simt/memory/lane_access.h"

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

INLINE void copy_lanes(Warp *warp, const LoweredOp *op, Bitmask enabled, Accesses *accesses,
                       int size) {
    const Instruction *copy = op->instruction;
    uint8_t data[MAX_LANES][MAX_COPY_BYTES] = {{0}};
    Access *access = lane_access_begin(accesses, size, false);
    EACH_BIT (lane, enabled) {
        int bytes = bytes_to_read(warp, op, lane, size);
        uint64_t address = warp_read_lane(warp, op->sources[COPY_FROM], lane) +
                           copy->sources.items[COPY_OFFSET].value;
        const uint8_t *from =
            bytes ? lane_access_add(warp, access, lane, SPACE_GLOBAL, address, bytes) : NULL;
        if (from && bytes == size)
            memcpy(data[lane], from, size);
        else if (from)
            memcpy(data[lane], from, bytes);
    }
    if (warp->grid->state.outcome)
        return;
    lane_access_end(warp, accesses);
    access = lane_access_begin(accesses, size, true);
    EACH_BIT (lane, enabled) {
        uint64_t address = warp_read_lane(warp, op->sources[COPY_TO], lane) + copy->offset;
        uint8_t *to = lane_access_add(warp, access, lane, SPACE_SHARED, address, size);
        if (!to)
            return;
        lane_access_write(warp, to, data[lane], size);
    }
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
