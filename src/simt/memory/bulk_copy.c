#include "simt/memory/bulk_copy.h"

#include "simt/memory/addresses.h"
#include "simt/memory/lane_access.h"
#include "simt/memory/mbarrier.h"

#include <inttypes.h>

BulkCopy bulk_copy_of(const Warp *warp, const LoweredOp *op, int lane) {
    const Instruction *copy = op->instruction;
    return (BulkCopy){.to = warp_read_lane(warp, op->sources[COPY_TO], lane) + copy->offset,
                      .from = warp_read_lane(warp, op->sources[COPY_FROM], lane) +
                              copy->sources.items[COPY_OFFSET].value,
                      .bytes = (uint32_t)warp_read_lane(warp, op->sources[COPY_SIZE], lane)};
}

/* Checks a range and returns its bytes, or null after a fault. `first` becomes the access to its
 * first 16 bytes. */
static uint8_t *resolve_range(Warp *warp, int lane, StateSpace space, uint64_t address, int bytes,
                              bool stores, Access *first) {
    ResolvedAddress target = address_resolve(warp, space, address);
    ResolvedAddress last = {.address = target.address + bytes - BULK_ALIGNMENT,
                            .region = target.region};
    if (!address_check(warp, lane, target, BULK_ALIGNMENT, BULK_ALIGNMENT, stores) ||
        !address_check(warp, lane, last, BULK_ALIGNMENT, BULK_ALIGNMENT, stores) ||
        !address_check(warp, lane, target, bytes, BULK_ALIGNMENT, stores))
        return NULL;
    Allocation *allocation = target.region.allocation;
    if (stores && allocation)
        memory_writable(warp->grid->memory, allocation,
                        (int64_t)(target.address - allocation->address), bytes);
    *first = (Access){.space = target.region.space,
                      .lanes = bit(lane),
                      .bytes = BULK_ALIGNMENT,
                      .loads = !stores,
                      .stores = stores,
                      .lowest = target.address};
    return region_bytes(&target.region, target.address, lane);
}

static void notify_piece(Warp *warp, Access piece, int offset) {
    piece.lowest = piece.highest = piece.address[lowest_bit(piece.lanes)] = piece.lowest + offset;
    access_fill_inactive_lanes(&piece, warp->grid->slices);
    access_notify(warp, &piece);
}

/* An Access has only a few bytes for each lane, so observers hear of the copy in pieces of 16
 * bytes. */
static void move_bulk(Warp *warp, int lane, BulkCopy copy, StateSpace space) {
    if (copy.bytes % BULK_ALIGNMENT || copy.bytes > INT32_MAX) {
        warp_fault(warp, FAULT_INSTRUCTION, lane,
                   "a bulk copy moves a multiple of %d bytes, not %" PRId32, BULK_ALIGNMENT,
                   (int32_t)copy.bytes);
        return;
    }
    Access read, write;
    const uint8_t *from =
        resolve_range(warp, lane, space == SPACE_SHARED ? SPACE_GLOBAL : SPACE_SHARED, copy.from,
                      (int)copy.bytes, false, &read);
    uint8_t *to =
        from ? resolve_range(warp, lane, space, copy.to, (int)copy.bytes, true, &write) : NULL;
    if (!to)
        return;
    for (int at = 0; warp->grid->observers && at < (int)copy.bytes; at += BULK_ALIGNMENT) {
        notify_piece(warp, read, at);
        notify_piece(warp, write, at);
    }
    lane_access_write(warp, to, from, copy.bytes);
}

OP_HANDLER(bulk_copy_execute) {
    Bitmask lanes = bulk_copy_lanes(op, enabled);
    EACH_BIT (lane, lanes) {
        BulkCopy copy = bulk_copy_of(warp, op, lane);
        if (copy.bytes)
            move_bulk(warp, lane, copy, op->instruction->modifiers.space);
        if (warp->grid->state.outcome)
            return;
    }
    if (op->effects & MBARRIER)
        mbarrier_execute(warp, op, lanes, accesses);
}
