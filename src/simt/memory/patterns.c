#include "simt/memory/patterns.h"

/* Subtracts `first` from each lane's operand. Returns the bits in which the upper 32 bits of some
 * operand differ from those of `first`. */
INLINE uint32_t find_distances(VectorRegister *restrict distances, const RegisterFiles *files,
                               VregPair operand, uint32_t lanes, uint64_t first) {
    const VectorRegister *lows = vreg_at(files, operand.low), *highs = vreg_at(files, operand.high);
    uint32_t high_differences = 0;
    for (int lane = 0; lane < VREG_LANES; lane++) {
        distances->lane[lane] = choose_lane(lanes, lane, lows->lane[lane] - (uint32_t)first, 0);
        high_differences |=
            choose_lane(lanes, lane, highs->lane[lane] ^ (uint32_t)(first >> 32), 0);
    }
    return high_differences;
}

/* Derives the rest of the pattern from its distances. A distance of 1 is 1 << shift bytes, since
 * the operand may be an array index. */
INLINE void describe(AddressPattern *pattern, int slices, uint32_t bytes, int shift) {
    uint32_t all = 0, gaps = 0, steps = 0, breaks = 0;
    int32_t min_distance = 0, max_distance = 0;
    for (int slice = 0; slice < slices; slice++) {
        const uint32_t *distances = pattern->distances[slice].lane;
        for (uint32_t lane = 0; lane < VREG_LANES; lane++) {
            min_distance = MIN(min_distance, (int32_t)distances[lane]);
            max_distance = MAX(max_distance, (int32_t)distances[lane]);
            all |= distances[lane] << shift;
            gaps |= distances[lane] << shift ^ (slice * VREG_LANES + lane) * bytes;
        }
        for (const uint32_t *group = distances; group < distances + VREG_LANES;
             group += GROUP_LANES)
            for (uint32_t lane = 0; lane < GROUP_LANES; lane++) {
                steps |= group[lane] - group[0];
                breaks |= (group[lane] - group[0]) << shift ^ lane * 4;
            }
    }
    for (int slice = 0; slice < slices; slice++)
        for (int lane = 0; lane < VREG_LANES; lane++)
            pattern->offsets[slice * VREG_LANES + lane] =
                (uint64_t)(pattern->distances[slice].lane[lane] - (uint32_t)min_distance) << shift;
    pattern->min_distance = min_distance;
    pattern->max_distance = max_distance;
    pattern->bytes_below_first = -(int64_t)min_distance << shift;
    pattern->span = ((int64_t)max_distance - min_distance) << shift;
    /* The distances in bytes were taken in 32 bits, so they are exact only for a span that fits. */
    bool is_full_warp =
        count_bits(pattern->lanes) == slices * VREG_LANES && pattern->span <= INT32_MAX;
    pattern->is_aligned = !(all & (bytes - 1));
    pattern->consecutive = is_full_warp && !gaps;
    pattern->grouping = is_full_warp && !breaks && bytes == 4 ? GROUPS_UNIT_STRIDE
                        : steps                               ? GROUPS_SCATTERED
                                                              : GROUPS_UNIFORM;
}

VECTORIZED static bool measure(AddressPattern *pattern, const Warp *warp, const Op *op, Set lanes,
                               uint64_t first) {
    uint32_t high_differences = 0;
    for (int slice = 0; slice < warp->grid->slices; slice++)
        high_differences |= find_distances(&pattern->distances[slice], &warp->files[slice],
                                           op->sources[0], slice_lanes(lanes, slice), first);
    pattern->lanes = lanes;
    pattern->number = ++warp->grid->patterns_seen;
    describe(pattern, warp->grid->slices, op->access_bytes,
             op->instruction->array < 0 ? 0
                                        : lowest_bit(type_bytes(op->instruction->modifiers.type)));
    return !high_differences;
}

bool pattern_measure(AddressPattern *pattern, const Warp *warp, const Op *op, Set lanes,
                     uint64_t first) {
    return measure(pattern, warp, op, lanes, first);
}
