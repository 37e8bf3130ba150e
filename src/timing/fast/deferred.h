/* Making up for the instructions that have issued with their values put off (routes.h). */
#pragma once

#include "timing/state.h"

/* Computes them, in one warp or in some of an SM. */
void deferred_execute_warp(Sim *sim, WarpSlot *slot);
void deferred_execute_warps(Sim *sim, Sm *sm, Set slots);
/* Before anyone looks at a register or a count. */
void deferred_flush(Sim *sim);
