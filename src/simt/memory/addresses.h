/* From an instruction's operands to checked addresses. */
#pragma once

#include "gpu/heap.h"
#include "simt/memory/patterns.h"

/* An array, an allocation or a whole memory. Lane l finds address a at `bytes` + (a - `begin`) + l
 * × `stride`. */
typedef struct {
    Space space;
    uint64_t begin;
    int64_t size, stride;
    uint8_t *bytes;
    Allocation *allocation; /* or null */
} Region;

/* An address, and the region that it should lie in. */
typedef struct {
    uint64_t address;
    Region region;
} Target;

INLINE bool region_holds(const Region *region, uint64_t address, int64_t bytes) {
    return region->size >= bytes && address - region->begin <= (uint64_t)(region->size - bytes);
}

INLINE uint8_t *region_bytes(const Region *region, uint64_t address, int lane) {
    return region->bytes + (address - region->begin) + lane * region->stride;
}

/* Of the heap, only the part of a block around the address. */
INLINE Region global_region(const Warp *warp, uint64_t address) {
    Allocation **recent = &warp->grid->recent[warp->path.pc], *found = *recent;
    if (UNLIKELY(!allocation_holds(found, address))) {
        found = memory_nearest(warp->grid->memory, address);
        if (!found)
            return (Region){.space = SPACE_GLOBAL};
        if (found->is_heap) {
            uint64_t unit = address - address % HEAP_UNIT;
            int bytes = heap_bytes_at(found, unit);
            return (Region){
                SPACE_GLOBAL, unit, bytes, 0, found->bytes + (bytes ? unit - found->address : 0),
                found};
        }
        *recent = found;
    }
    return (Region){SPACE_GLOBAL, found->address, found->size, 0, found->bytes, found};
}

/* An address in `space`, or a generic one. */
INLINE Target locate_address(const Warp *warp, Space space, uint64_t address) {
    const Grid *grid = warp->grid;
    uint64_t window =
        (space == SPACE_GENERIC || space == SPACE_PARAM ? address : window_of(space)) >> 32;
    switch (window) {
    case WINDOW_SHARED:
        return (Target){(uint32_t)address,
                        {SPACE_SHARED, 0, grid->shared_bytes, 0, warp->block->shared, NULL}};
    case WINDOW_LOCAL:
        return (Target){(uint32_t)address,
                        {SPACE_LOCAL, 0, grid->local_bytes, grid->local_bytes, warp->local, NULL}};
    case WINDOW_PARAMETERS:
        return (Target){address,
                        {SPACE_PARAM, window << 32, (int64_t)grid->parameters.size, 0,
                         (uint8_t *)grid->parameters.at, NULL}};
    default: return (Target){address, global_region(warp, address)};
    }
}

INLINE int64_t element_index(const Instruction *instruction, uint64_t operand) {
    return (int32_t)operand + instruction->offset;
}

/* `operand` is one lane's value of the instruction's first source. */
INLINE Target locate(const Warp *warp, const Instruction *instruction, uint64_t operand) {
    if (instruction->array < 0)
        return locate_address(warp, instruction->form.space, operand + instruction->offset);
    const Launch *launch = warp->grid->launch;
    const Symbol *array = &launch->kernel->symbols.list.items[instruction->array];
    uint64_t begin = launch->addresses[instruction->array];
    Region region =
        array->space == SPACE_SHARED
            ? (Region){SPACE_SHARED, begin, symbol_bytes(array), 0, warp->block->shared + begin,
                       NULL}
            : global_region(warp, begin);
    return (Target){begin + element_index(instruction, operand) * type_bytes(array->type), region};
}

INLINE void tell_of_access(const Warp *warp, const Access *access) {
    const Grid *grid = warp->grid;
    NOTIFY(grid->observers, access,
           &(AccessEvent){grid->state.now, warp->block->index, warp->index, warp->path.pc, access});
}

/* Whether a lane may use so many bytes there. If not, the run ends with a fault. */
bool check_target(const Warp *warp, int lane, Target target, int bytes, int alignment, bool stores);
/* Gives the lanes that take no part in an access the address of one that does. */
void fill_idle_lanes(Access *access);

/* Describes the part of the access that lies in the same memory as its first lane. Returns false
 * after a fault. */
bool find_lane_by_lane(const Warp *warp, const Op *op, Set lanes, Access *access)
    __attribute__((cold));

/* An access whose lanes all fall in one region, as nearly all do. */
typedef struct {
    const Pattern *pattern;
    uint64_t lowest;
    Region region;
} Footprint;

/* False if it is no such access. Checking the two extremes is enough. `is_shared` is a constant
 * that promises a 32-bit address in shared memory, and a whole warp of 32 lanes. */
INLINE bool find_footprint(const Warp *warp, const Op *op, Set lanes, bool is_shared,
                           Footprint *found) {
    Pattern *pattern = &warp->grid->patterns[op->access_number];
    uint64_t first = is_shared
                         ? row_at(warp->frames, op->sources[0].low)->lane[0]
                         : lane_value(warp, op->sources[0], lanes & 1 ? 0 : lowest_bit(lanes));
    if (UNLIKELY(!has_pattern(warp, op, lanes, first, !is_shared, pattern)) &&
        !measure_pattern(pattern, warp, op, lanes, first))
        return false;
    /* A distance was taken in 32 bits, so it is true only if no lower half has wrapped round. */
    if (!is_shared && UNLIKELY(((first + pattern->least) ^ (first + pattern->most)) > UINT32_MAX) &&
        op->instruction->array < 0)
        return false;
    Target target = is_shared ? locate_address(warp, SPACE_SHARED, first + op->instruction->offset)
                              : locate(warp, op->instruction, first);
    *found = (Footprint){pattern, target.address - pattern->below, target.region};
    return pattern->is_aligned && !(found->lowest & (op->access_bytes - 1)) &&
           region_holds(&found->region, found->lowest, pattern->span + op->access_bytes);
}

INLINE void describe_access(const Footprint *footprint, Set lanes, int halves,
                            Access *restrict access) {
    const Pattern *pattern = footprint->pattern;
    uint64_t lowest = footprint->lowest;
    access->space = footprint->region.space;
    access->lanes = lanes;
    access->lowest = lowest;
    access->highest = lowest + pattern->span;
    access->consecutive = pattern->consecutive;
    access->grouping = pattern->grouping;
    access->pattern = pattern->number;
    for (int first = 0; first < halves * ROW_LANES; first += ROW_LANES)
        INDEPENDENT_LANES for (int lane = first; lane < first + ROW_LANES; lane++)
            access->address[lane] = lowest + pattern->offsets[lane];
}
