/* Bank conflicts: how many passes shared memory, or L1, needs for one access. */
#pragma once

#include "simt/lower/vector_registers.h"
#include "simt/observer.h"

enum { WORD_BYTES = 4, MAX_LANE_BYTES = 32, MAX_WORDS = MAX_LANES * MAX_LANE_BYTES / WORD_BYTES };

typedef struct {
    int ideal;          /* if the words were spread evenly over the banks */
    int with_conflicts; /* as they lie */
    int with_atomics;   /* with the further passes of atomics on one word */
} BankPasses;

/* `part` lanes are served at a time. A lane that wants a word again costs `repeat` passes. */
BankPasses bank_count_passes(const GpuConfig *gpu, const Access *access, int phase_lanes,
                             int repeat);
/* The lanes in a row that shared memory serves together. */
int bank_phase_lanes(const GpuConfig *gpu, const Access *access);
/* For an atomic, or more than a word in each lane. */
BankPasses bank_count_shared_passes(const GpuConfig *gpu, const Access *access);

/* The usual case: every lane has one word, and a bank to itself. */
INLINE bool bank_is_conflict_free(const Access *access, int banks) {
    if (banks != VREG_LANES || access->bytes > WORD_BYTES || access->lanes > UINT32_MAX)
        return false;
    uint32_t used = 0;
    for (int lane = 0; lane < VREG_LANES; lane++)
        used |= 1U << ((uint32_t)access->address[lane] / WORD_BYTES % VREG_LANES);
    return count_bits(used) == count_bits(access->lanes);
}

INLINE bool bank_fits_one_row(const Access *access, int banks) {
    return (access->highest + access->bytes - 1) / WORD_BYTES - access->lowest / WORD_BYTES <
           (uint64_t)banks;
}

/* The most different words that `banks` lanes in a row want from one bank. */
INLINE int bank_conflict_degree(const GpuConfig *gpu, const Access *access) {
    int banks = (int)gpu->memory.banks;
    if (bank_fits_one_row(access, banks))
        return 1;
    if (access->consecutive && access->bytes >= WORD_BYTES && banks <= gpu->warp_size)
        return access->bytes / WORD_BYTES;
    return bank_is_conflict_free(access, banks)
               ? 1
               : bank_count_passes(gpu, access, banks, 0).with_conflicts;
}
