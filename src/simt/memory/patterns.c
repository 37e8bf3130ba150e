#include "simt/memory/patterns.h"

/* Subtracts `first` from each lane's operand. Returns the bits in which the upper 32 bits of some
 * operand differ from those of `first`. */
INLINE uint32_t find_distances(VectorRegister *restrict distances, const RegisterFiles *files,
                               VregPair operand, uint32_t lanes, uint64_t first) {
    const VectorRegister *lows = vreg_at(files, operand.low), *highs = vreg_at(files, operand.high);
    uint32_t high_differences = 0;
    INDEPENDENT_LANES for (int lane = 0; lane < VREG_LANES; lane++) {
        distances->lane[lane] = choose_lane(lanes, lane, lows->lane[lane] - (uint32_t)first, 0);
        high_differences |=
            choose_lane(lanes, lane, highs->lane[lane] ^ (uint32_t)(first >> 32), 0);
    }
    return high_differences;
}

/* The ways in which the distances of a pattern can be irregular. */
enum {
    MISALIGNED = 1,
    HAS_GAPS = 2,        /* some lane does not follow the lane before it */
    NOT_UNIFORM = 4,     /* in some lane group */
    NOT_UNIT_STRIDE = 8, /* in some lane group */
};

INLINE uint32_t find_irregularities(const AddressPattern *pattern, int slices, uint32_t bytes,
                                    int shift) {
    const LaneGroup in_group = {0, 1, 2, 3, 4, 5, 6, 7};
    LaneGroup all = {0}, gaps = {0}, steps = {0}, breaks = {0};
#pragma GCC unroll 4
    for (int lane = 0; lane < slices * VREG_LANES; lane += GROUP_LANES) {
        const uint32_t *first = &pattern->distances[lane / VREG_LANES].lane[lane % VREG_LANES];
        LaneGroup group = *(const LaneGroup *)first;
        all |= group << shift;
        gaps |= group << shift ^ (in_group + (uint32_t)lane) * bytes;
        steps |= group - *first;
        breaks |= (group - *first) << shift ^ in_group * 4;
    }
    LaneGroup found =
        (LaneGroup)((((all & (bytes - 1)) != 0) & MISALIGNED) | ((gaps != 0) & HAS_GAPS) |
                    ((steps != 0) & NOT_UNIFORM) | ((breaks != 0) & NOT_UNIT_STRIDE));
    uint32_t irregularities = 0;
    for (int lane = 0; lane < GROUP_LANES; lane++)
        irregularities |= found[lane];
    return irregularities;
}

/* Derives the rest of the pattern from its distances. A distance of 1 is 1 << shift bytes, since
 * the operand may be an array index. */
INLINE void describe(AddressPattern *pattern, int slices, uint32_t bytes, int shift) {
    int32_t min_distance = 0, max_distance = 0;
    for (int slice = 0; slice < slices; slice++)
        for (int lane = 0; lane < VREG_LANES; lane++) {
            min_distance = MIN(min_distance, (int32_t)pattern->distances[slice].lane[lane]);
            max_distance = MAX(max_distance, (int32_t)pattern->distances[slice].lane[lane]);
        }
    for (int slice = 0; slice < slices; slice++)
        INDEPENDENT_LANES for (int lane = 0; lane < VREG_LANES; lane++)
            pattern->offsets[slice * VREG_LANES + lane] =
            (uint64_t)(pattern->distances[slice].lane[lane] - (uint32_t)min_distance) << shift;
    pattern->min_distance = min_distance;
    pattern->max_distance = max_distance;
    pattern->bytes_below_first = -(int64_t)min_distance << shift;
    pattern->span = ((int64_t)max_distance - min_distance) << shift;
    /* The distances in bytes were taken in 32 bits, so they are exact only for a span that fits. */
    bool is_full_warp =
        count_bits(pattern->lanes) == slices * VREG_LANES && pattern->span <= INT32_MAX;
    uint32_t found = find_irregularities(pattern, slices, bytes, shift);
    pattern->is_aligned = !(found & MISALIGNED);
    pattern->consecutive = is_full_warp && !(found & HAS_GAPS);
    pattern->grouping = is_full_warp && !(found & NOT_UNIT_STRIDE) && bytes == 4
                            ? GROUPS_UNIT_STRIDE
                        : found & NOT_UNIFORM ? GROUPS_SCATTERED
                                              : GROUPS_UNIFORM;
}

INLINE bool measure_slices(AddressPattern *pattern, const Warp *warp, const LoweredOp *op,
                           Bitmask lanes, uint64_t first, int slices) {
    uint32_t high_differences = 0;
    for (int slice = 0; slice < slices; slice++)
        high_differences |= find_distances(&pattern->distances[slice], &warp->files[slice],
                                           op->sources[0], slice_lanes(lanes, slice), first);
    pattern->lanes = lanes;
    pattern->number = ++warp->grid->patterns_seen;
    describe(pattern, slices, op->access_bytes,
             op->instruction->indexed_symbol < 0
                 ? 0
                 : lowest_bit(type_bytes(op->instruction->modifiers.type)));
    return !high_differences;
}

VECTORIZED static bool measure(AddressPattern *pattern, const Warp *warp, const LoweredOp *op,
                               Bitmask lanes, uint64_t first) {
    return warp->grid->slices == 1 ? measure_slices(pattern, warp, op, lanes, first, 1)
                                   : measure_slices(pattern, warp, op, lanes, first, 2);
}

bool pattern_measure(AddressPattern *pattern, const Warp *warp, const LoweredOp *op, Bitmask lanes,
                     uint64_t first) {
    return measure(pattern, warp, op, lanes, first);
}
