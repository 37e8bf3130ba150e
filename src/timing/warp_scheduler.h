/* The general warp schedulers, which pick warps and issue their instructions: the last step of a
 * cycle. */
#pragma once

#include "timing/state.h"

/* Ticks the SMs that are due, and schedules the next cycle in which each of them can change. */
void warp_scheduler_run(Sim *sim, Cycle now);
