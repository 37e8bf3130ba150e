/* The time of a long launch, from a timed start and the exact counts of a values run. */
#pragma once

#include "functional/functional.h"
#include "timing/sim.h"

enum { ESTIMATE_BUDGET = 4000000 }; /* warp instructions: about a second */

/* A run as it stood when its start-up was over. */
typedef struct {
    Totals totals;
    LineCounts *lines;
    Cycle memory_idle;
} WarmupCounts;

/* Runs a new `sim` for about `budget` of its `instructions`, or longer while L2 is filling. */
WarmupCounts estimate_sample(Arena *arena, Sim *sim, int64_t budget, int64_t instructions,
                             ProgressHook progress);
/* For a sample that is still running, of work that finished. Moves the device's clock to the end.
 */
Totals estimate_project(Arena *arena, Sim *sim, const WarmupCounts *warmup,
                        const FunctionalResult *work, LineCounts *lines);
/* The same figures for so many times the work, in place. */
void estimate_scale(Totals *totals, LineCounts *lines, int count, double factor);
