/* Has the host's cache fetch warp slots before they are used. No result depends on it. */
#pragma once

#include "timing/state.h"

/* The scoreboard entries that a loop uses most are the last ones, just before the registers. */
INLINE void prefetch_slot(const Sim *sim, const WarpSlot *slot) {
    __builtin_prefetch(slot);
    __builtin_prefetch(slot->latest);
    __builtin_prefetch((const char *)slot + sim->registers_offset - CACHE_LINE);
    __builtin_prefetch((const char *)slot + sim->registers_offset - CACHE_LINE - 1);
}

/* For a block whose warps are all about to start, or to leave a barrier. */
INLINE void prefetch_block(const Sim *sim, const Sm *sm, int block_slot) {
    __builtin_prefetch(&sm->block_slots[block_slot].block);
    EACH_BIT (number, block_slot_warps(sim, block_slot)) {
        const WarpSlot *slot = warp_slot(sim, sm, number);
        prefetch_slot(sim, slot);
        __builtin_prefetch(slot->warp.files);
        __builtin_prefetch(&slot->warp.at_barrier);
    }
}
