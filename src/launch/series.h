/* The launches of one kernel with one shape are a series. Once a series has been timed for a while,
 * a launch borrows the times of an earlier launch with a like signature: as many of each
 * instruction, as many sectors, passes and atomic turns, and like traffic to DRAM. Any other
 * launch is timed. So of 1,000 steps of a stencil only the first few are timed, but a launch with
 * another stride is timed wherever it comes. */
#pragma once

#include "functional/functional.h"
#include "launch/access_memo.h"
#include "launch/metrics.h"

typedef enum {
    SIGNATURE_LONGEST_WARP,
    SIGNATURE_GLOBAL_SECTORS,
    SIGNATURE_GLOBAL_LINES,
    SIGNATURE_SHARED_PASSES,
    SIGNATURE_CONSTANT_PASSES,
    SIGNATURE_TRACED_LINES,
    SIGNATURE_DRAM_SECTORS,
    SIGNATURE_BUNCHED_SECTORS,
    SIGNATURE_ATOMIC_CYCLES,
    SIGNATURE_COUNT
} SignatureFigure;

/* What the time of a launch depends on, as far as the functional engine can tell. */
typedef struct {
    int64_t figures[SIGNATURE_COUNT];
    InstructionCount *counts; /* of the instructions that the functional engine ran */
} Signature;

/* The results of a launch, with their own copy of its counts by instruction. */
typedef struct {
    Results results;
    LineCounts *lines;
    int room;
    bool is_sass;
} KeptResults;

typedef struct {
    Signature signature;
    KeptResults kept;
} TimedLaunch;

enum { SERIES_TIMED_LAUNCHES = 32 };

/* Starts zeroed but for its arena, which must last as long as the series. */
typedef struct {
    Arena *arena;
    int64_t timed_instructions;                /* what timing the series has cost so far */
    TimedLaunch *timed[SERIES_TIMED_LAUNCHES]; /* the latest, as a ring */
    int64_t timed_count;
    int64_t launches; /* that have run */
    AccessMemo memo;
} LaunchSeries;

void kept_results_set(Arena *lasting, KeptResults *kept, const Results *results);
Signature signature_of(const FunctionalResult *work, const LaunchAccesses *accesses,
                       DramTraffic dram);
/* Returns the earlier launch whose times this one may borrow, or null. */
const TimedLaunch *series_find(const LaunchSeries *series, const Launch *launch,
                               const Signature *signature);
void series_add(LaunchSeries *series, const Kernel *kernel, const Signature *signature,
                const Results *results);
/* Gives untimed `results` the times of `earlier`, scaled by the ratio of their PTX instructions.
 * `launch` is the present launch as PTX or as SASS, whichever `earlier` timed. */
void series_borrow_times(Arena *arena, Results *results, const TimedLaunch *earlier,
                         const Launch *launch);
