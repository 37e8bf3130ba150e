/* Moves values between registers and memory, for an access whose addresses are checked. Any access
 * can move lane by lane. Plain 32-bit and 64-bit values in one region can move a whole vector
 * register at a time. The functions that store return the bits that they changed, for spin
 * detection. */
#pragma once

#include "simt/memory/footprint_inline.h"

/* Runs a load, a store or an atomic of any type. The footprint is all zeros if the lanes do not lie
 * in one region. */
uint64_t transfer_each_lane(const Warp *warp, const LoweredOp *op, const Access *access,
                            const Footprint *footprint);
/* Called before a st. Returns its silent lanes, which store the value that is there already. The
 * footprint may be all zeros. */
Bitmask transfer_silent_stores(const Warp *warp, const LoweredOp *op, const Access *access,
                               const Footprint *footprint);

INLINE uint64_t transfer_store_value(uint8_t *bytes, uint64_t value, int size) {
    uint64_t changed = (load_bits(bytes, size) ^ value) & first_bits(8 * size);
    store_bits(bytes, value, size);
    return changed;
}

/* The next warp tends to read the 128 bytes that follow. */
INLINE void transfer_prefetch_next(const uint8_t *bytes) {
    __builtin_prefetch(bytes + sizeof(VectorRegister));
    __builtin_prefetch(bytes + sizeof(VectorRegister) + sizeof(VectorRegister) / 2);
}

INLINE uint8_t *footprint_lowest_byte(const Footprint *footprint) {
    return region_bytes(&footprint->region, footprint->lowest, 0);
}

/* Loads the lane group that starts at `lane`. Its addresses must not be scattered. */
INLINE void transfer_load_group(const uint8_t *bytes, Grouping grouping, VectorRegister *vreg,
                                int lane) {
    if (grouping == GROUPS_UNIT_STRIDE)
        *(LaneGroup *)&vreg->lane[lane] = *(const LaneGroup *)bytes;
    else
        *(LaneGroup *)&vreg->lane[lane] = (LaneGroup){0} + (uint32_t)load_bits(bytes, 4);
}

/* Loads those of `lanes` that are in the lane group that starts at `lane`. The group is put
 * together in a register of the host, since a load of eight words that were stored one by one would
 * stall. */
INLINE void transfer_gather_group(const uint8_t *bytes, const uint64_t *offsets, uint32_t lanes,
                                  VectorRegister *vreg, int lane) {
#define WORD(i) (uint32_t) load_bits(bytes + offsets[lane + (i)], 4)
    LaneGroup words = {WORD(0), WORD(1), WORD(2), WORD(3), WORD(4), WORD(5), WORD(6), WORD(7)},
              *to = (LaneGroup *)&vreg->lane[lane],
              idle = (LaneGroup)((*(const LaneGroup *)&LANE_BIT[lane] & ~lanes) != 0);
#undef WORD
    *to = (words & ~idle) | (*to & idle);
}

/* Loads `lanes` of a slice. A lane that takes no part reads the first lane's address, and keeps its
 * old value. */
INLINE void transfer_load_vreg(const AddressPattern *pattern, const uint8_t *bytes, int slice,
                               uint32_t lanes, VectorRegister *restrict vreg) {
    const uint64_t *offsets = pattern->offsets + (size_t)slice * VREG_LANES;
    if (pattern->grouping == GROUPS_UNIT_STRIDE) {
#pragma GCC unroll 4
        for (int lane = 0; lane < VREG_LANES; lane += GROUP_LANES)
            transfer_load_group(bytes + offsets[lane], GROUPS_UNIT_STRIDE, vreg, lane);
        transfer_prefetch_next(bytes);
    } else if (pattern->grouping == GROUPS_UNIFORM && lanes == UINT32_MAX) {
#pragma GCC unroll 4
        for (int lane = 0; lane < VREG_LANES; lane += GROUP_LANES)
            transfer_load_group(bytes + offsets[lane], GROUPS_UNIFORM, vreg, lane);
    } else {
        for (int lane = 0; lane < VREG_LANES; lane += GROUP_LANES)
            transfer_gather_group(bytes, offsets, lanes, vreg, lane);
    }
}

INLINE uint64_t transfer_store_vreg(const AddressPattern *pattern, uint8_t *bytes, int slice,
                                    const VectorRegister *from) {
    const uint64_t *offsets = pattern->offsets + (size_t)slice * VREG_LANES;
    uint32_t changed = 0;
    if (pattern->grouping != GROUPS_UNIT_STRIDE) {
        EACH_BIT (lane, slice_lanes(pattern->lanes, slice))
            changed |= transfer_store_value(bytes + offsets[lane], from->lane[lane], 4);
        return changed;
    }
    LaneGroup changes = {0};
#pragma GCC unroll 4
    for (int lane = 0; lane < VREG_LANES; lane += GROUP_LANES) {
        LaneGroup *to = (LaneGroup *)(bytes + offsets[lane]),
                  values = *(const LaneGroup *)&from->lane[lane];
        changes |= *to ^ values;
        *to = values;
    }
    for (int lane = 0; lane < GROUP_LANES; lane++)
        changed |= changes[lane];
    return changed;
}

/* Lets the memory's snapshots copy the pages that the store is about to write. */
INLINE void transfer_prepare_store(const Warp *warp, const Access *access, Allocation *allocation) {
    memory_will_write(warp->grid->memory, allocation, access->lowest);
    memory_will_write(warp->grid->memory, allocation, access->highest);
    if (access->highest - access->lowest > SNAPSHOT_PAGE_BYTES)
        EACH_BIT (lane, access->lanes)
            memory_will_write(warp->grid->memory, allocation, access->address[lane]);
}

INLINE uint64_t transfer_vregs(const Warp *warp, const LoweredOp *op, const Access *access,
                               const Footprint *footprint) {
    if (access->stores && footprint->region.allocation)
        transfer_prepare_store(warp, access, footprint->region.allocation);
    uint64_t changed = 0;
    int size = type_bytes(op->instruction->modifiers.type);
    for (int slice = 0; slice < warp->grid->slices; slice++) {
        uint32_t lanes = slice_lanes(access->lanes, slice);
        for (int offset = 0; offset < access->bytes; offset += 4) {
            int value = size == 8 ? offset / 8 : offset / 4;
            VregPair storage = access->loads ? op->results[value] : op->sources[value + 1];
            VectorRegister *vreg =
                vreg_at(&warp->files[slice], offset & (size - 1) ? storage.high : storage.low);
            uint8_t *bytes = footprint_lowest_byte(footprint) + offset;
            if (access->stores)
                changed |= transfer_store_vreg(footprint->pattern, bytes, slice, vreg);
            else
                transfer_load_vreg(footprint->pattern, bytes, slice, lanes, vreg);
        }
    }
    return changed;
}

/* Runs a plain load of `size` bytes per lane, in the first slice. */
INLINE void transfer_load_words(const Warp *warp, const LoweredOp *op, uint32_t lanes, int size,
                                const Footprint *footprint) {
    const uint8_t *bytes = footprint_lowest_byte(footprint);
    const VregPair *result = op->results;
    for (int offset = 0; offset < size; offset += 4) {
        bool is_high = offset % 8 && vreg_is_wide(*result);
        result += offset && !is_high;
        transfer_load_vreg(footprint->pattern, bytes + offset, 0, lanes,
                           vreg_at(warp->files, is_high ? result->high : result->low));
    }
}

INLINE void transfer_load_groups(const uint8_t *const groups[], int offset, Grouping grouping,
                                 VectorRegister *vreg) {
#pragma GCC unroll 4
    for (int lane = 0; lane < VREG_LANES; lane += GROUP_LANES)
        transfer_load_group(groups[lane / GROUP_LANES] + offset, grouping, vreg, lane);
}

/* Does what transfer_load_words does for a full warp, from shared memory and without the pattern.
 * The caller knows that the addresses are valid and are not scattered. */
INLINE void transfer_load_shared_groups(const Warp *warp, const LoweredOp *op, Grouping grouping) {
    const VectorRegister *operand = vreg_at(warp->files, op->sources[0].low);
    const uint8_t *groups[VREG_LANES / GROUP_LANES];
    pattern_match_of(warp, op)->warp = NULL;
#pragma GCC unroll 4
    for (int lane = 0; lane < VREG_LANES; lane += GROUP_LANES)
        groups[lane / GROUP_LANES] =
            warp->block->shared + (uint32_t)(operand->lane[lane] + op->instruction->offset);
    const VregPair *result = op->results;
    if (grouping == GROUPS_UNIT_STRIDE) {
        transfer_load_groups(groups, 0, GROUPS_UNIT_STRIDE, vreg_at(warp->files, result->low));
        return;
    }
    transfer_load_groups(groups, 0, GROUPS_UNIFORM, vreg_at(warp->files, result->low));
    for (int offset = 4; offset < op->access_bytes; offset += 4) {
        bool is_high = vreg_is_wide(*result) && offset % 8;
        result += !is_high;
        transfer_load_groups(groups, offset, GROUPS_UNIFORM,
                             vreg_at(warp->files, is_high ? result->high : result->low));
    }
}
