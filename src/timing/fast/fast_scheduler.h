/* The warp schedulers of the fast path (fast_state.h), which stand in for warp_scheduler.h. */
#pragma once

#include "timing/state.h"

/* Ticks the SMs that are due, and schedules the next cycle in which each of them can change. */
void fast_scheduler_run(Sim *sim, Cycle now);
/* The first cycle in which the scheduler may issue again. */
Cycle fast_scheduler_next_issue(const Sim *sim, const Sm *sm, int scheduler);
