/* Estimates the time of a long launch, from a timed sample of its start and the exact counts of the
 * functional engine. */
#pragma once

#include "functional/functional.h"
#include "timing/sim.h"

enum { ESTIMATE_BUDGET = 4000000 }; /* warp instructions: about a second */

/* The counts of a run at the end of its warm-up, where the measured window begins. */
typedef struct {
    Totals totals;
    LineCounts *lines;
    Cycle memory_idle;
} WarmupCounts;

/* Runs a new `sim` for about `budget` of the launch's `instructions`, or longer while L2 is
 * filling. */
WarmupCounts estimate_sample(Arena *arena, Sim *sim, int64_t budget, int64_t instructions,
                             ProgressHook progress);
/* Projects the totals and `lines` of the whole launch, from a sample that is still running and a
 * functional run that finished. It moves the device's clock to the projected end. */
Totals estimate_project(Arena *arena, Sim *sim, const WarmupCounts *warmup,
                        const FunctionalResult *work, LineCounts *lines);
/* Scales the counts and cycles in place, to those of `factor` times the work. */
void estimate_scale(Totals *totals, LineCounts *lines, int count, double factor);
