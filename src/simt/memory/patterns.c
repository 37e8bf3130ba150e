#include "simt/memory/patterns.h"

/* Returns the bits in which the upper halves differ. */
INLINE uint32_t find_distances(VectorRegister *restrict distances, const RegisterFiles *frame,
                               VregPair operand, uint32_t lanes, uint64_t first) {
    const VectorRegister *lows = vreg_at(frame, operand.low), *highs = vreg_at(frame, operand.high);
    uint32_t far = 0;
    for (int lane = 0; lane < VREG_LANES; lane++) {
        distances->lane[lane] = choose_lane(lanes, lane, lows->lane[lane] - (uint32_t)first, 0);
        far |= choose_lane(lanes, lane, highs->lane[lane] ^ (uint32_t)(first >> 32), 0);
    }
    return far;
}

/* A step of the operand is 1 << shift bytes. */
INLINE void describe(AddressPattern *pattern, int slices, uint32_t bytes, int shift) {
    uint32_t all = 0, gaps = 0, steps = 0, breaks = 0;
    int32_t least = 0, most = 0;
    for (int half = 0; half < slices; half++) {
        const uint32_t *distances = pattern->distances[half].lane;
        for (uint32_t lane = 0; lane < VREG_LANES; lane++) {
            least = MIN(least, (int32_t)distances[lane]);
            most = MAX(most, (int32_t)distances[lane]);
            all |= distances[lane] << shift;
            gaps |= distances[lane] << shift ^ (half * VREG_LANES + lane) * bytes;
        }
        for (const uint32_t *group = distances; group < distances + VREG_LANES;
             group += GROUP_LANES)
            for (uint32_t lane = 0; lane < GROUP_LANES; lane++) {
                steps |= group[lane] - group[0];
                breaks |= (group[lane] - group[0]) << shift ^ lane * 4;
            }
    }
    for (int half = 0; half < slices; half++)
        for (int lane = 0; lane < VREG_LANES; lane++)
            pattern->offsets[half * VREG_LANES + lane] =
                (uint64_t)(pattern->distances[half].lane[lane] - (uint32_t)least) << shift;
    pattern->least = least;
    pattern->most = most;
    pattern->below = -(int64_t)least << shift;
    pattern->span = ((int64_t)most - least) << shift;
    /* The distances in bytes were taken in 32 bits. */
    bool is_whole = count_bits(pattern->lanes) == slices * VREG_LANES && pattern->span <= INT32_MAX;
    pattern->is_aligned = !(all & (bytes - 1));
    pattern->consecutive = is_whole && !gaps;
    pattern->grouping = is_whole && !breaks && bytes == 4 ? GROUPS_UNIT_STRIDE
                        : steps                           ? GROUPS_SCATTERED
                                                          : GROUPS_UNIFORM;
}

VECTORIZED static bool measure(AddressPattern *pattern, const Warp *warp, const Op *op, Set lanes,
                               uint64_t first) {
    uint32_t far = 0;
    for (int half = 0; half < warp->grid->slices; half++)
        far |= find_distances(&pattern->distances[half], &warp->files[half], op->sources[0],
                              slice_lanes(lanes, half), first);
    pattern->lanes = lanes;
    pattern->number = ++warp->grid->patterns_seen;
    describe(pattern, warp->grid->slices, op->access_bytes,
             op->instruction->array < 0 ? 0
                                        : lowest_bit(type_bytes(op->instruction->modifiers.type)));
    return !far;
}

bool pattern_measure(AddressPattern *pattern, const Warp *warp, const Op *op, Set lanes,
                     uint64_t first) {
    return measure(pattern, warp, op, lanes, first);
}
