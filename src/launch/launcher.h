/* A launch from its start to its results, by the two engines together. */
#pragma once

#include "launch/estimate.h"
#include "launch/metrics.h"

typedef struct {
    Device *device;
    const LoweredCode *code;
    const Launch *launch;
    int64_t budget; /* of timed instructions: 0 for no clock, NEVER for all */
    int threads;
    bool checks_hazards;
    ProgressHook progress; /* of the functional engine and the checker */
    ProgressHook timing_progress;
} LaunchRequest;

/* Memory ends as the values engine leaves it, so the time that is asked for changes no value. The
 * results lie in the loader's arena. */
Results launch_run(ErrorContext *errors, const LaunchRequest *request);
/* Only looks for hazards, in the first `instructions` warp instructions, and leaves memory as it
 * was. SASS is checked as the PTX that it was made from. */
const Findings *launch_find_hazards(ErrorContext *errors, const LaunchRequest *request,
                                    int64_t instructions);
/* The values and the hazards are those of the request's PTX, and the times those of the same launch
 * as machine code. Unless both finish, all is the PTX's. */
Results launch_run_with_sass(ErrorContext *errors, const LaunchRequest *request,
                             const Launch *launch, const LoweredCode *code);
/* Gives results with no clock the times of an earlier launch of the same kernel and shape.
 * `launch` is this one, in the code that was timed then. */
void launch_borrow_times(Arena *arena, Results *results, const Results *earlier,
                         const Launch *launch);
