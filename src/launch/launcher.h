/* Runs one launch to its end, through the functional engine, the hazard checker and the timing
 * engine, and gathers the results. */
#pragma once

#include "launch/estimate.h"
#include "launch/metrics.h"

typedef struct {
    Device *device;
    const LoweredCode *code;
    const Launch *launch;
    int64_t budget; /* warp instructions to time: 0 for no timing, NEVER for all */
    int threads;
    bool checks_hazards;
    ProgressHook progress; /* of the functional engine and the checker */
    ProgressHook timing_progress;
} LaunchRequest;

/* Memory ends as the functional engine leaves it, so the budget changes no value. The results lie
 * in the arena of `errors`. */
Results launch_run(ErrorContext *errors, const LaunchRequest *request);
/* Only looks for hazards, in the first `instructions` warp instructions, and leaves memory as it
 * was. SASS is checked as the PTX that it was made from. */
const Findings *launch_find_hazards(ErrorContext *errors, const LaunchRequest *request,
                                    int64_t instructions);
/* The values and the hazards come from the request's PTX. The times come from `launch` and `code`,
 * which are the same launch as SASS. Unless both the PTX and the SASS finish, the times come from
 * the PTX too. */
Results launch_run_with_sass(ErrorContext *errors, const LaunchRequest *request,
                             const Launch *launch, const LoweredCode *code);
/* Gives untimed `results` the times of an earlier launch of the same kernel and shape, scaled by
 * the ratio of their PTX instructions. `launch` is the present launch, as PTX or as SASS, whichever
 * was timed in the earlier one. */
void launch_borrow_times(Arena *arena, Results *results, const Results *earlier,
                         const Launch *launch);
