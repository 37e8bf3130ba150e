/* Runs one launch to its end, through the functional engine, the hazard checker and the timed
 * engine, and gathers the results. */
#pragma once

#include "advice/advisor.h"
#include "gpu/memory_changes.h"
#include "launch/estimate.h"
#include "launch/series.h"

/* What the functional engine has found out about a launch. */
typedef struct {
    FunctionalResult work;
    LaunchAccesses accesses;
    MemoryChanges changes; /* launch_run leaves these empty */
} FunctionalRecord;

typedef struct {
    Device *device;
    const LoweredCode *code;
    const Launch *launch;
    /* The same launch as SASS, or null. It is timed in place of the PTX, if both finish. */
    const LoweredCode *sass_code;
    const Launch *sass_launch;
    LaunchSeries *series; /* the earlier launches that may lend their times, or null */
    int64_t budget;       /* the least warp instructions to time: 0 for no timing, NEVER for all */
    int64_t earlier_instructions; /* the warp instructions of the program's earlier launches */
    /* If set, the launch is known to be clean, and to do just this. */
    const FunctionalRecord *known;
    FunctionalRecord *found; /* to be filled in, or null; it lies in the results' arena */
    int threads;
    bool checks_hazards;
    bool gives_advice;
    AdviceMemo *advice_memo; /* of the kernel's earlier launches, or null */
    TouchedBytes *touched;   /* to be filled in, or null; they lie in the results' arena */
    struct PollWatch *polls; /* as in a FunctionalJob */
    ProgressHook progress;   /* of the functional engine and the checker */
    ProgressHook timing_progress;
} LaunchRequest;

/* Memory ends as the functional engine leaves it, so the budget changes no value, unless the
 * kernel's results depend on the clock. The results lie in the arena of `errors`. */
Results launch_run(ErrorContext *errors, const LaunchRequest *request);
/* What a run of the functional engine alone gives. */
Results launch_untimed_results(Arena *arena, const Launch *launch, const FunctionalResult *work);
/* Gives advice to the `results` of a run that the caller has timed to its end. `before` is the
 * memory as that run found it. */
void launch_advise(ErrorContext *errors, const LaunchRequest *request, const MemorySnapshot *before,
                   Results *results);
/* Only looks for hazards, in the first `instructions` warp instructions, and leaves memory as it
 * was. SASS is checked as the PTX that it was made from. */
const Findings *launch_find_hazards(ErrorContext *errors, const LaunchRequest *request,
                                    int64_t instructions);
