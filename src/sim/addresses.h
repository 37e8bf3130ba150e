/* From an instruction's operands to checked addresses. */
#pragma once

#include "sim/state.h"

typedef struct {
    Space space;
    int64_t address;
    int64_t begin, end; /* of the array or memory that it should lie in */
} Target;

INLINE int64_t element_index(const Op *op, uint64_t operand) {
    return (int32_t)operand + op->instruction->offset;
}

INLINE Target locate(const Sim *sim, const Op *op, uint64_t operand) {
    const Instruction *instruction = op->instruction;
    if (instruction->array >= 0) {
        const Array *array = &sim->launch->layout.arrays.items[instruction->array];
        return (Target){array->space,
                        array->address + element_index(op, operand) * type_bytes(array->type),
                        array->address, array->address + array_bytes(array)};
    }
    Space space = instruction->form.space;
    uint64_t address = operand + (uint64_t)instruction->offset;
    if (space == SPACE_GENERIC || space == SPACE_PARAM)
        space = address >> 32 == WINDOW_SHARED  ? SPACE_SHARED
                : address >> 32 == WINDOW_LOCAL ? SPACE_LOCAL
                                                : SPACE_GLOBAL;
    if (window_of(space))
        return (Target){space, (uint32_t)address, 0,
                        space == SPACE_SHARED ? sim->shared_bytes : sim->local_bytes};
    uint64_t from_base = address - GLOBAL_BASE;
    Extent extent = from_base < (uint64_t)sim->launch->layout.global_bytes
                        ? sim->extents[from_base / PAGE_BYTES]
                        : (Extent){0};
    return (Target){SPACE_GLOBAL, CLAMP((int64_t)address, -NEVER, NEVER), extent.begin, extent.end};
}

/* Describes the part of the access that lies in the same memory as its first lane.
 * Returns false after a fault. Local addresses count from the thread's own first byte. */
bool find_lane_by_lane(const Seat *seat, const Op *op, Set lanes, Access *access)
    __attribute__((cold));

/* How the lanes' operands lie around the first lane's. */
typedef struct {
    int32_t least, most;
    uint32_t misfits; /* bits that misalign an address, or that put it in another window */
    uint32_t gaps;
} Spread;

INLINE void spread_half(const Seat *seat, const Op *op, int half, uint32_t lanes, uint64_t first,
                        int shift, uint32_t start, Access *access, Spread *spread) {
    const Frame *frame = &seat->warp->frames[half];
    const Row *restrict lows = row_at(frame, op->reads[0].low), *restrict highs = row_at(
                                                                    frame, op->reads[0].high);
    uint32_t *restrict addresses = access->address + (size_t)half * ROW_LANES;
    uint32_t bytes = op->access_bytes, expected = half * ROW_LANES * bytes;
    Spread found = *spread;
    for (int lane = 0; lane < ROW_LANES; lane++, expected += bytes) {
        uint32_t distance = choose_lane(lanes, lane, lows->lane[lane] - (uint32_t)first, 0);
        found.misfits |= choose_lane(lanes, lane, highs->lane[lane] ^ (uint32_t)(first >> 32), 0) |
                         (distance << shift & (bytes - 1));
        found.least = MIN(found.least, (int32_t)distance);
        found.most = MAX(found.most, (int32_t)distance);
        found.gaps |= distance << shift ^ expected;
        addresses[lane] = start + (distance << shift);
    }
    *spread = found;
}

/* Nearly always all lanes fall in one array, and checking the two extremes is enough. */
INLINE bool find_all_at_once(const Seat *seat, const Op *op, Set lanes, Access *access) {
    uint64_t first = lane_value(seat, op->reads[0], lowest_bit(lanes));
    Target target = locate(seat->sim, op, first);
    int shift = op->instruction->array < 0 ? 0 : lowest_bit(type_bytes(op->instruction->form.type));
    Spread spread = {.misfits = (uint32_t)target.address & (op->access_bytes - 1)};
    if (lanes == UINT32_MAX && shift == 0)
        spread_half(seat, op, 0, UINT32_MAX, first, 0, (uint32_t)target.address, access, &spread);
    else
        spread_half(seat, op, 0, half_of(lanes, 0), first, shift, (uint32_t)target.address, access,
                    &spread);
    if (seat->sim->halves > 1)
        spread_half(seat, op, 1, half_of(lanes, 1), first, shift, (uint32_t)target.address, access,
                    &spread);
    int64_t lowest = target.address + spread.least * (int64_t)bit(shift),
            highest = target.address + spread.most * (int64_t)bit(shift);
    access->space = target.space;
    access->lanes = lanes;
    access->lowest = (uint32_t)lowest;
    access->highest = (uint32_t)highest;
    access->consecutive = spread.gaps == 0 && count_bits(lanes) == seat->sim->halves * ROW_LANES;
    return !spread.misfits && lowest >= target.begin && highest + op->access_bytes <= target.end;
}

INLINE bool find_addresses(const Seat *seat, const Op *op, Set lanes, Access *access) {
    access->bytes = op->access_bytes;
    return find_all_at_once(seat, op, lanes, access) || find_lane_by_lane(seat, op, lanes, access);
}
