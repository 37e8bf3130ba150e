/* Step 3 of a cycle: an SM's schedulers pick warps and issue their instructions. */
#pragma once

#include "timing/state.h"

/* Runs the SMs that are due, and books the next cycle in which each can change. */
void warp_scheduler_run(Sim *sim, Cycle now);
