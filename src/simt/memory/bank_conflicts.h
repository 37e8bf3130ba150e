/* Counts bank conflicts: how many passes (wavefronts, in Nsight Compute) shared memory or L1 needs
 * for one access. In a pass each bank gives one word. */
#pragma once

#include "simt/lower/lower.h"
#include "simt/observer.h"

enum { WORD_BYTES = 4, MAX_LANE_BYTES = 32, MAX_WORDS = MAX_LANES * MAX_LANE_BYTES / WORD_BYTES };

typedef struct {
    int ideal;          /* if the words were spread evenly over the banks */
    int with_conflicts; /* with the words in the banks where they are */
    int with_atomics;   /* with the further passes of atomics on one word */
} BankPasses;

/* `phase_lanes` lanes are served at a time. A lane that wants the same word as an earlier lane
 * costs `repeat` passes, which is 0 for a broadcast. */
BankPasses bank_count_passes(const GpuConfig *gpu, const Access *access, int phase_lanes,
                             int repeat);
/* How many neighbouring lanes shared memory serves together: a warp, or for wide accesses a half or
 * a quarter of one. */
int bank_phase_lanes(const GpuConfig *gpu, const Access *access);
/* The passes of a shared atomic, or of a shared access with more than a word in each lane. */
BankPasses bank_count_shared_passes(const GpuConfig *gpu, const Access *access);

/* The addresses of the first 32 lanes, shifted right and cut to 32 bits. A lane that is not among
 * `lanes` repeats the first one that is. */
INLINE void address_keys(const uint64_t *addresses, uint32_t lanes, int shift,
                         VectorRegister *restrict keys) {
    uint32_t first = (uint32_t)(addresses[lowest_bit(lanes)] >> shift);
    for (int lane = 0; lane < VREG_LANES; lane++)
        keys->lane[lane] = choose_lane(lanes, lane, (uint32_t)(addresses[lane] >> shift), first);
}

/* The usual case: every lane has one word, and a bank to itself. */
INLINE bool bank_is_conflict_free(const Access *access, int banks) {
    if (banks != VREG_LANES || access->bytes > WORD_BYTES || access->lanes > UINT32_MAX)
        return false;
    uint32_t used = 0;
    for (int lane = 0; lane < VREG_LANES; lane++)
        used |= 1U << ((uint32_t)access->address[lane] / WORD_BYTES % VREG_LANES);
    return count_bits(used) == count_bits(access->lanes);
}

/* Whether all words lie so close together that no two can share a bank. */
INLINE bool bank_fits_one_row(const Access *access, int banks) {
    return (access->highest + access->bytes - 1) / WORD_BYTES - access->lowest / WORD_BYTES <
           (uint64_t)banks;
}

/* The n of an n-way conflict: the most different words that `banks` neighbouring lanes want from
 * one bank. */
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

/* The passes of any access of shared memory, or of global memory through L1. */
BankPasses bank_find_passes(const GpuConfig *gpu, const Modifiers *modifiers, const Access *access);
/* A constant load takes one pass for each different address among its lanes. */
int bank_constant_passes(const Access *access);

/* The bank conflicts of the address pattern that an instruction last had. */
typedef struct {
    uint64_t pattern;
    StateSpace space;
    BankPasses passes;
} CachedPasses;

/* As bank_find_passes, with a cache by LoweredOp.access_number. Moving an address pattern by whole
 * words only rotates the banks, so its passes stay the same. */
INLINE BankPasses bank_passes(const GpuConfig *gpu, CachedPasses *cache, const LoweredOp *op,
                              const Access *access) {
    if (!access->pattern || access->bytes < WORD_BYTES)
        return bank_find_passes(gpu, &op->instruction->modifiers, access);
    CachedPasses *known = &cache[op->access_number];
    if (known->pattern != access->pattern || known->space != access->space)
        *known =
            (CachedPasses){.pattern = access->pattern,
                           .space = access->space,
                           .passes = bank_find_passes(gpu, &op->instruction->modifiers, access)};
    return known->passes;
}
