/* Estimates the time of a long launch, from a timed sample of its start and the exact counts of the
 * functional engine. */
#pragma once

#include "functional/functional.h"
#include "launch/l2_replay.h"
#include "timing/sim.h"

/* Both are in warp instructions: the least that a sample has, and those between two reports of
 * progress. */
enum { ESTIMATE_BUDGET = 4000000, PROGRESS_INSTRUCTIONS = 500000 };

/* What is known of a whole launch before it is timed. */
typedef struct {
    FunctionalResult functional;
    MemoryDemand demand;
    /* The rest comes from the PTX, even if SASS is timed. */
    const Profile *profile;
    const L2Trace *trace;
    int64_t dram_sectors; /* read or written, by the replay of the trace */
} KnownWork;

/* The counts of a run where the window begins, whose rates are projected. */
typedef struct {
    Totals totals;
    LineCounts *lines;
    Cycle memory_idle;
} WindowStart;

typedef struct {
    Totals totals;
    double doubt; /* the share of the cycles that may be wrong, even if the window is typical */
} Projection;

/* Projects the totals and `lines` of the whole launch, from a sample that is still running and a
 * functional run that finished. */
Projection estimate_project(Arena *arena, const Sim *sim, const WindowStart *window_start,
                            const FunctionalResult *work, LineCounts *lines);
/* Scales the counts of a finished run, which had `sm_share` of the SMs that the launch uses and as
 * large a share of its blocks, up to the whole launch. The cycles stay as they are. */
Totals estimate_from_slice(Arena *arena, const Sim *sim, double sm_share,
                           const FunctionalResult *work, LineCounts *lines);
/* Scales the counts and cycles in place, to those of `factor` times the work. */
void estimate_scale(Totals *totals, LineCounts *lines, int count, double factor);
