/* The life of a block: it starts, its warps meet at barriers, it leaves. */
#pragma once

#include "sim/state.h"

/* Steps 1 and 2 of a cycle. */
void retire_blocks(Sim *sim, Cycle now);
void start_blocks(Sim *sim, Cycle now);

/* The running path has issued `bar`. */
void reach_barrier(const Seat *seat, const Op *op);

INLINE bool waits_at_barrier(const Seat *seat) {
    const Warp *warp = seat->warp;
    return warp->has_arrivals && ((warp->at_barrier & warp->path.lanes) || !has_instructions(seat));
}

/* All of the warp waits. */
void arrive_at_barrier(const Seat *seat);
/* The warp has run out of instructions, or waits at the barrier. */
void stop_running(const Seat *seat);
void refresh_clock(const Seat *seat) __attribute__((cold));
