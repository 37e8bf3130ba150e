#include "simt/memory/patterns.h"

/* Returns the bits in which the upper halves differ. */
INLINE uint32_t find_distances(Row *restrict distances, const Frame *frame, Storage operand,
                               uint32_t lanes, uint64_t first) {
    const Row *lows = row_at(frame, operand.low), *highs = row_at(frame, operand.high);
    uint32_t far = 0;
    for (int lane = 0; lane < ROW_LANES; lane++) {
        distances->lane[lane] = choose_lane(lanes, lane, lows->lane[lane] - (uint32_t)first, 0);
        far |= choose_lane(lanes, lane, highs->lane[lane] ^ (uint32_t)(first >> 32), 0);
    }
    return far;
}

/* A step of the operand is 1 << shift bytes. */
INLINE void describe(Pattern *pattern, int halves, uint32_t bytes, int shift) {
    uint32_t all = 0, gaps = 0, steps = 0, breaks = 0;
    int32_t least = 0, most = 0;
    for (int half = 0; half < halves; half++) {
        const uint32_t *distances = pattern->distances[half].lane;
        for (uint32_t lane = 0; lane < ROW_LANES; lane++) {
            least = MIN(least, (int32_t)distances[lane]);
            most = MAX(most, (int32_t)distances[lane]);
            all |= distances[lane] << shift;
            gaps |= distances[lane] << shift ^ (half * ROW_LANES + lane) * bytes;
        }
        for (const uint32_t *group = distances; group < distances + ROW_LANES; group += GROUP_LANES)
            for (uint32_t lane = 0; lane < GROUP_LANES; lane++) {
                steps |= group[lane] - group[0];
                breaks |= (group[lane] - group[0]) << shift ^ lane * 4;
            }
    }
    for (int half = 0; half < halves; half++)
        for (int lane = 0; lane < ROW_LANES; lane++)
            pattern->offsets[half * ROW_LANES + lane] =
                (uint64_t)(pattern->distances[half].lane[lane] - (uint32_t)least) << shift;
    pattern->least = least;
    pattern->most = most;
    pattern->below = -(int64_t)least << shift;
    pattern->span = ((int64_t)most - least) << shift;
    /* The distances in bytes were taken in 32 bits. */
    bool is_whole = count_bits(pattern->lanes) == halves * ROW_LANES && pattern->span <= INT32_MAX;
    pattern->is_aligned = !(all & (bytes - 1));
    pattern->consecutive = is_whole && !gaps;
    pattern->grouping = is_whole && !breaks && bytes == 4 ? GROUPS_RUN
                        : steps                           ? GROUPS_SCATTER
                                                          : GROUPS_REPEAT;
}

VECTORIZED static bool measure(Pattern *pattern, const Warp *warp, const Op *op, Set lanes,
                               uint64_t first) {
    uint32_t far = 0;
    for (int half = 0; half < warp->grid->halves; half++)
        far |= find_distances(&pattern->distances[half], &warp->frames[half], op->sources[0],
                              half_of(lanes, half), first);
    pattern->lanes = lanes;
    pattern->number = ++warp->grid->patterns_seen;
    describe(pattern, warp->grid->halves, op->access_bytes,
             op->instruction->array < 0 ? 0 : lowest_bit(type_bytes(op->instruction->form.type)));
    return !far;
}

bool measure_pattern(Pattern *pattern, const Warp *warp, const Op *op, Set lanes, uint64_t first) {
    return measure(pattern, warp, op, lanes, first);
}
