/* Making up for the instructions that have issued with their values put off (routes.h). */
#pragma once

#include "timing/state.h"

/* Computes them, in one warp or in some of an SM. */
void catch_up(Sim *sim, WarpSlot *slot);
void catch_up_all(Sim *sim, Sm *sm, Set slots);
/* Before anyone looks at a register or a count. */
void settle_deferred(Sim *sim);
