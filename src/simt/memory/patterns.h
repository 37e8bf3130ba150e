/* Access patterns: how the lanes' addresses lie around the first lane's.
 *
 * To check an access, to move its values, and to count its sectors and banks, each lane's address
 * must be looked at. But an instruction mostly has one pattern in every warp and in every round of
 * its loop; only the first address moves. So it keeps its last pattern, with all that was found out
 * about it, and a few vector operations tell whether that still holds.
 *
 * In a block that is 16 threads wide, tile[threadIdx.y][k] gives the lanes of every warp the
 * distances 0 (16 times) and 64 (16 times), for every k. The first warp works out that these span
 * 64 bytes, are aligned, and repeat within each group of lanes. The others load four words. */
#pragma once

#include "simt/warp.h"

struct AddressPattern {
    VectorRegister
        distances[MAX_LANES / VREG_LANES]; /* of the operands; 0 in a lane that takes no part */
    Set lanes;
    int32_t min_distance, max_distance; /* of the distances */
    int64_t bytes_below_first,
        span; /* bytes from the lowest address to the first lane's, and to the highest */
    bool is_aligned, consecutive;
    Grouping grouping;
    uint64_t number;             /* which no other of this grid has had */
    uint64_t offsets[MAX_LANES]; /* of the addresses from the lowest */
};

/* False if the operands' upper halves differ. `first` is the operand of the lowest lane. */
bool pattern_measure(AddressPattern *pattern, const Warp *warp, const Op *op, Set lanes,
                     uint64_t first);

INLINE uint32_t pattern_mismatches(const RegisterFiles *files, VregPair operand, uint32_t lanes,
                                   uint64_t first, bool has_high, const VectorRegister *distances) {
    const VectorRegister *lows = vreg_at(files, operand.low), *highs = vreg_at(files, operand.high);
    uint32_t bits = 0;
    INDEPENDENT_LANES for (int lane = 0; lane < VREG_LANES; lane++) bits |=
        choose_lane(lanes, lane,
                    ((lows->lane[lane] - distances->lane[lane]) ^ (uint32_t)first) |
                        (has_high ? highs->lane[lane] ^ (uint32_t)(first >> 32) : 0),
                    0);
    return bits;
}

INLINE bool pattern_matches(const Warp *warp, const Op *op, Set lanes, uint64_t first,
                            bool has_high, const AddressPattern *pattern) {
    if (lanes != pattern->lanes)
        return false;
    if (lanes == UINT32_MAX)
        return !pattern_mismatches(warp->files, op->sources[0], UINT32_MAX, first, has_high,
                                   pattern->distances);
    uint32_t bits = 0;
    for (int slice = 0; slice < warp->grid->slices; slice++)
        bits |= pattern_mismatches(&warp->files[slice], op->sources[0], slice_lanes(lanes, slice),
                                   first, has_high, &pattern->distances[slice]);
    return !bits;
}
