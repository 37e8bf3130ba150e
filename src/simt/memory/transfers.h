/* Moves the values of an access whose addresses are checked. Any access can go lane by lane, and
 * plain words and double words in one region a whole row at a time. The functions that store return
 * the bits that they changed. */
#pragma once

#include "simt/memory/addresses.h"

/* `region` is that of any lane, since only in global memory can another lane's differ. */
uint64_t move_lanes(const Warp *warp, const Op *op, const Access *access, Region region);
/* Before a st: its lanes that store what is there already. The footprint may be all zeros. */
Set find_unchanged(const Warp *warp, const Op *op, const Access *access,
                   const Footprint *footprint);

INLINE uint64_t replace(uint8_t *bytes, uint64_t value, int size) {
    uint64_t changed = (load_bits(bytes, size) ^ value) & first_bits(8 * size);
    store_bits(bytes, value, size);
    return changed;
}

/* The next warp tends to want it. */
INLINE void prefetch_next_row(const uint8_t *bytes) {
    __builtin_prefetch(bytes + sizeof(Row));
    __builtin_prefetch(bytes + sizeof(Row) + sizeof(Row) / 2);
}

INLINE uint8_t *lowest_byte(const Footprint *footprint) {
    return region_bytes(&footprint->region, footprint->lowest, 0);
}

/* The group from `lane` on, whose addresses do not scatter. */
INLINE void load_group(const uint8_t *bytes, Grouping grouping, Row *row, int lane) {
    if (grouping == GROUPS_RUN)
        *(LaneGroup *)&row->lane[lane] = *(const LaneGroup *)bytes;
    else
        *(LaneGroup *)&row->lane[lane] = (LaneGroup){0} + (uint32_t)load_bits(bytes, 4);
}

/* All 32 lanes of a half; one that takes no part reads what the first does. */
INLINE void load_row(const Pattern *pattern, const uint8_t *bytes, int half, Row *restrict row) {
    const uint64_t *offsets = pattern->offsets + (size_t)half * ROW_LANES;
    if (pattern->grouping == GROUPS_RUN) {
#pragma GCC unroll 4
        for (int lane = 0; lane < ROW_LANES; lane += GROUP_LANES)
            load_group(bytes + offsets[lane], GROUPS_RUN, row, lane);
        prefetch_next_row(bytes);
    } else if (pattern->grouping == GROUPS_REPEAT) {
#pragma GCC unroll 4
        for (int lane = 0; lane < ROW_LANES; lane += GROUP_LANES)
            load_group(bytes + offsets[lane], GROUPS_REPEAT, row, lane);
    } else {
#pragma GCC unroll 32
        for (int lane = 0; lane < ROW_LANES; lane++)
            row->lane[lane] = (uint32_t)load_bits(bytes + offsets[lane], 4);
    }
}

INLINE uint64_t store_row(const Pattern *pattern, uint8_t *bytes, int half, const Row *from) {
    const uint64_t *offsets = pattern->offsets + (size_t)half * ROW_LANES;
    uint32_t changed = 0;
    if (pattern->grouping != GROUPS_RUN) {
        EACH_BIT (lane, half_of(pattern->lanes, half))
            changed |= replace(bytes + offsets[lane], from->lane[lane], 4);
        return changed;
    }
    LaneGroup changes = {0};
#pragma GCC unroll 4
    for (int lane = 0; lane < ROW_LANES; lane += GROUP_LANES) {
        LaneGroup *to = (LaneGroup *)(bytes + offsets[lane]),
                  values = *(const LaneGroup *)&from->lane[lane];
        changes |= *to ^ values;
        *to = values;
    }
    for (int lane = 0; lane < GROUP_LANES; lane++)
        changed |= changes[lane];
    return changed;
}

INLINE void prepare_store(const Warp *warp, const Access *access, Allocation *allocation) {
    memory_will_write(warp->grid->memory, allocation, access->lowest);
    memory_will_write(warp->grid->memory, allocation, access->highest);
    if (access->highest - access->lowest > FORK_PAGE_BYTES)
        EACH_BIT (lane, access->lanes)
            memory_will_write(warp->grid->memory, allocation, access->address[lane]);
}

INLINE uint64_t move_rows(const Warp *warp, const Op *op, const Access *access,
                          const Footprint *footprint) {
    if (access->stores && footprint->region.allocation)
        prepare_store(warp, access, footprint->region.allocation);
    uint64_t changed = 0;
    int size = type_bytes(op->instruction->form.type);
    for (int half = 0; half < warp->grid->halves; half++) {
        uint32_t lanes = half_of(access->lanes, half);
        for (int offset = 0; offset < access->bytes; offset += 4) {
            int value = size == 8 ? offset / 8 : offset / 4;
            Storage storage = access->loads ? op->results[value] : op->sources[value + 1];
            Row partial, *row = row_at(&warp->frames[half],
                                       offset & (size - 1) ? storage.high : storage.low);
            uint8_t *bytes = lowest_byte(footprint) + offset;
            if (access->stores)
                changed |= store_row(footprint->pattern, bytes, half, row);
            else
                load_row(footprint->pattern, bytes, half, lanes == UINT32_MAX ? row : &partial);
            if (access->loads && lanes != UINT32_MAX)
                write_row(row, &partial, lanes);
        }
    }
    return changed;
}

/* A plain load of so many bytes for each lane, in all lanes of a warp of 32. */
INLINE void load_whole_rows(const Warp *warp, const Op *op, int size, const Footprint *footprint) {
    const uint8_t *bytes = lowest_byte(footprint);
    for (const Storage *result = op->results; bytes < lowest_byte(footprint) + size; result++) {
        load_row(footprint->pattern, bytes, 0, row_at(warp->frames, result->low));
        bytes += sizeof(uint32_t);
        if (size > (int)sizeof(uint32_t) && is_wide(*result)) {
            load_row(footprint->pattern, bytes, 0, row_at(warp->frames, result->high));
            bytes += sizeof(uint32_t);
        }
    }
}

INLINE void load_groups(const uint8_t *const groups[], int offset, Grouping grouping, Row *row) {
#pragma GCC unroll 4
    for (int lane = 0; lane < ROW_LANES; lane += GROUP_LANES)
        load_group(groups[lane / GROUP_LANES] + offset, grouping, row, lane);
}

/* load_whole_rows from shared memory, with no look at the pattern: the caller knows that the
 * addresses are good, and that they do not scatter. */
INLINE void load_shared_groups(const Warp *warp, const Op *op, Grouping grouping) {
    const Row *operand = row_at(warp->frames, op->sources[0].low);
    const uint8_t *groups[ROW_LANES / GROUP_LANES];
#pragma GCC unroll 4
    for (int lane = 0; lane < ROW_LANES; lane += GROUP_LANES)
        groups[lane / GROUP_LANES] =
            warp->block->shared + (uint32_t)(operand->lane[lane] + op->instruction->offset);
    const Storage *result = op->results;
    if (grouping == GROUPS_RUN) {
        load_groups(groups, 0, GROUPS_RUN, row_at(warp->frames, result->low));
        return;
    }
    load_groups(groups, 0, GROUPS_REPEAT, row_at(warp->frames, result->low));
    for (int offset = 4; offset < op->access_bytes; offset += 4) {
        bool is_high = is_wide(*result) && offset % 8;
        result += !is_high;
        load_groups(groups, offset, GROUPS_REPEAT,
                    row_at(warp->frames, is_high ? result->high : result->low));
    }
}
