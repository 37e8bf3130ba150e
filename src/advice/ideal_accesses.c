#include "advice/ideal_accesses.h"

#include "advice/survey.h"
#include "simt/memory/bank_conflicts.h"

/* Fills in the rest of an access whose active lanes have new addresses. */
static void describe(Access *access) {
    uint64_t first = access->address[lowest_bit(access->lanes)];
    access->lowest = access->highest = first;
    access->consecutive = access->lanes == UINT32_MAX;
    access->grouping = GROUPS_SCATTERED;
    access->pattern = 0;
    for (int lane = 0; lane < MAX_LANES; lane++) {
        if (!has_bit(access->lanes, lane)) {
            access->address[lane] = first;
            continue;
        }
        access->consecutive &= access->address[lane] == first + (uint64_t)lane * access->bytes;
        access->lowest = MIN(access->lowest, access->address[lane]);
        access->highest = MAX(access->highest, access->address[lane]);
    }
}

static void lay_out_lanes(Access *access, uint64_t first, uint64_t distance) {
    EACH_BIT (lane, access->lanes) {
        access->address[lane] = first;
        first += distance;
    }
    describe(access);
}

/* Lanes that are a stride apart read a column of a matrix, or a field of an array of structures.
 * Transposing the array keeps every reuse of its elements, so the caches see the repair too. Lanes
 * with no stride are packed where the first one points. */
void ideal_coalesced(const Memory *memory, Access *access) {
    if (access->space != SPACE_GLOBAL || access->consecutive || access->lowest == access->highest)
        return;
    uint64_t stride = access_stride(access), bytes = (uint64_t)access->bytes;
    if (!stride) {
        uint64_t first = access->address[lowest_bit(access->lanes)];
        lay_out_lanes(access, first - first % (VREG_LANES * bytes), bytes);
        return;
    }
    const Allocation *array = memory_nearest(memory, access->lowest);
    uint64_t rows = (uint64_t)round_up(divide_up(array->size, (int64_t)stride), VREG_LANES);
    EACH_BIT (lane, access->lanes) {
        uint64_t offset = access->address[lane] - array->address;
        access->address[lane] = array->address + offset % stride * rows + offset / stride * bytes;
    }
    describe(access);
}

void ideal_conflict_free(__attribute__((unused)) const Memory *memory, Access *access) {
    if (access->space == SPACE_SHARED && access->lowest != access->highest)
        lay_out_lanes(access, 0, (uint64_t)access->bytes);
}

/* Lanes with one address are combined by shuffles, each of which costs about a pass of shared
 * memory. Other global atomics go to a copy of the array in shared memory. */
void ideal_combined(__attribute__((unused)) const Memory *memory, Access *access) {
    if (access->lowest == access->highest) {
        access->lanes = first_bits(highest_bit((Bitmask)count_bits(access->lanes)) + 1);
        lay_out_lanes(access, 0, (uint64_t)VREG_LANES * WORD_BYTES);
    } else if (access->space == SPACE_SHARED) {
        lay_out_lanes(access, 0, (uint64_t)access->bytes);
    }
    access->space = SPACE_SHARED;
    access->pattern = 0;
}

/* SASS addresses constants by small offsets, at which global memory has nothing. */
void ideal_global(__attribute__((unused)) const Memory *memory, Access *access) {
    access->space = SPACE_GLOBAL;
    describe(access);
}

/* Lanes with one local address mean different words. */
void ideal_shared(const Memory *memory, Access *access) {
    if (access->space == SPACE_LOCAL)
        lay_out_lanes(access, 0, (uint64_t)access->bytes);
    else if (access->space != SPACE_GLOBAL)
        return;
    access->space = SPACE_SHARED;
    access->pattern = 0;
    ideal_conflict_free(memory, access);
}
