/* Address patterns: how the addresses of a warp's lanes lie relative to the first lane's.
 *
 * To check an access, to move its values, and to count its sectors and bank conflicts, each lane's
 * address must be looked at. But an instruction mostly has one pattern in every warp and in every
 * iteration of its loop, and only the first address moves. So each instruction caches its last
 * pattern with all that was derived from it, and a few SIMD operations tell whether that pattern
 * still holds.
 *
 * In a block that is 16 threads wide, tile[threadIdx.y][k] gives the lanes of every warp the
 * distances 0 (16 times) and 64 (16 times), for every k. The first warp works out that these
 * addresses span 64 bytes, are aligned, and are uniform within each group of 8 lanes. Every later
 * warp just loads four words.
 *
 * An unrolled loop has many loads in a straight line that add their offsets to one register, as in
 * [r7], [r7+4] and [r7+8]. Such loads share a pattern. Each leaves a PatternMatch for the next, so
 * that only the first must compare the register's lanes, unless another warp has run in between. */
#pragma once

#include "simt/warp.h"

struct AddressPattern {
    /* Each lane's operand minus the first lane's, or 0 in a lane that takes no part. */
    VectorRegister distances[MAX_LANES / VREG_LANES];
    Bitmask lanes;
    int32_t min_distance, max_distance; /* the extremes of `distances` */
    int64_t bytes_below_first,
        /* The bytes from the lowest address to the first lane's address, and to the highest
         * address. */
        span;
    bool is_aligned, consecutive;
    Grouping grouping;
    uint64_t number;             /* unique among the patterns of this grid */
    uint64_t offsets[MAX_LANES]; /* of each lane's address from the lowest, in bytes */
};

/* Makes `pattern` that of the op's present operands. `first` is the operand of the lowest lane.
 * Returns false if the operands differ in their upper 32 bits. */
bool pattern_measure(AddressPattern *pattern, const Warp *warp, const LoweredOp *op, Bitmask lanes,
                     uint64_t first);

/* Returns 0 if every operand in `lanes` lies at its distance from `first`. */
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

INLINE bool pattern_matches(const Warp *warp, const LoweredOp *op, Bitmask lanes, uint64_t first,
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

/* Returns the place of the match that one load leaves for the next. Whatever runs a load must
 * overwrite it. */
INLINE PatternMatch *pattern_match_of(const Warp *warp, const LoweredOp *op) {
    return &warp->grid->state.matches[(unsigned)op->access_number % PATTERN_MATCHES];
}
