/* Bank conflicts: how many passes shared memory, or L1, needs for one access. */
#pragma once

#include "simt/lower/rows.h"
#include "simt/observer.h"

enum { WORD_BYTES = 4, MAX_LANE_BYTES = 32, MAX_WORDS = MAX_LANES * MAX_LANE_BYTES / WORD_BYTES };

typedef struct {
    int least;   /* if the words were spread evenly over the banks */
    int banked;  /* as they lie */
    int updated; /* with the further passes of atomics on one word */
} Passes;

/* `part` lanes are served at a time. A lane that wants a word again costs `repeat` passes. */
Passes count_passes(const Machine *machine, const Access *access, int part, int repeat);
/* The lanes in a row that shared memory serves together. */
int part_lanes(const Machine *machine, const Access *access);
/* For an atomic, or more than a word in each lane. */
Passes count_shared_passes(const Machine *machine, const Access *access);

/* The usual case: every lane has one word, and a bank to itself. */
INLINE bool is_one_way(const Access *access, int banks) {
    if (banks != ROW_LANES || access->bytes > WORD_BYTES || access->lanes > UINT32_MAX)
        return false;
    uint32_t used = 0;
    for (int lane = 0; lane < ROW_LANES; lane++)
        used |= 1U << ((uint32_t)access->address[lane] / WORD_BYTES % ROW_LANES);
    return count_bits(used) == count_bits(access->lanes);
}

INLINE bool spans_banks_once(const Access *access, int banks) {
    return (access->highest + access->bytes - 1) / WORD_BYTES - access->lowest / WORD_BYTES <
           (uint64_t)banks;
}

/* The most different words that `banks` lanes in a row want from one bank. */
INLINE int bank_ways(const Machine *machine, const Access *access) {
    int banks = (int)machine->memory.banks;
    if (spans_banks_once(access, banks))
        return 1;
    if (access->consecutive && access->bytes >= WORD_BYTES && banks <= machine->warp_size)
        return access->bytes / WORD_BYTES;
    return is_one_way(access, banks) ? 1 : count_passes(machine, access, banks, 0).banked;
}
