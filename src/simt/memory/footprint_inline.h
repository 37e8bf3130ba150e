/* The fast way to check the addresses of a whole warp. Nearly always all lanes fall in one array,
 * so the instruction's address pattern (patterns.h) and the first lane's address say where all are.
 */
#pragma once

#include "simt/memory/addresses.h"
#include "simt/memory/patterns.h"

/* Where a warp's access lies, if all its lanes fall in one region. */
typedef struct {
    const AddressPattern *pattern;
    uint64_t lowest;
    MemoryRegion region;
} Footprint;

/* Returns false unless all lanes are aligned and fall in one region. It is enough to check the
 * lowest and the highest address. The operands must have the pattern, and `first` is that of the
 * lowest lane. `is_shared` is a compile-time constant that promises a 32-bit address in shared
 * memory. */
INLINE bool footprint_place(const Warp *warp, const LoweredOp *op, const AddressPattern *pattern,
                            uint64_t first, bool is_shared, Footprint *found) {
    /* The distances were taken in 32 bits, so they are right only if no lane's lower 32 bits have
     * wrapped round. */
    if (!is_shared &&
        UNLIKELY(((first + pattern->min_distance) ^ (first + pattern->max_distance)) >
                 UINT32_MAX) &&
        op->instruction->indexed_symbol < 0)
        return false;
    ResolvedAddress target =
        is_shared ? address_resolve(warp, SPACE_SHARED, first + op->instruction->offset)
                  : address_resolve_operand(warp, op->instruction, first);
    *found = (Footprint){.pattern = pattern,
                         .lowest = target.address - pattern->bytes_below_first,
                         .region = target.region};
    return pattern->is_aligned && !(found->lowest & (op->access_bytes - 1)) &&
           region_holds(&found->region, found->lowest, pattern->span + op->access_bytes);
}

/* Does what footprint_place does, after it has brought the op's pattern up to date. */
INLINE bool footprint_find(const Warp *warp, const LoweredOp *op, Bitmask lanes, Footprint *found) {
    AddressPattern *pattern = &warp->grid->patterns[op->access_number];
    uint64_t first = warp_read_lane(warp, op->sources[0], lanes & 1 ? 0 : lowest_bit(lanes));
    return (pattern_matches(warp, op, lanes, first, true, pattern) ||
            pattern_measure(pattern, warp, op, lanes, first)) &&
           footprint_place(warp, op, pattern, first, false, found);
}

INLINE void footprint_describe(const Footprint *footprint, Bitmask lanes, int slices,
                               Access *restrict access) {
    const AddressPattern *pattern = footprint->pattern;
    uint64_t lowest = footprint->lowest;
    access->space = footprint->region.space;
    access->lanes = lanes;
    access->lowest = lowest;
    access->highest = lowest + pattern->span;
    access->consecutive = pattern->consecutive;
    access->grouping = pattern->grouping;
    access->pattern = pattern->number;
    for (int first = 0; first < slices * VREG_LANES; first += VREG_LANES)
        INDEPENDENT_LANES for (int lane = first; lane < first + VREG_LANES; lane++)
            access->address[lane] = lowest + pattern->offsets[lane];
}
