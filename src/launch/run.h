/* A launch from its start to its results, by the two engines together. */
#pragma once

#include "launch/estimate.h"
#include "launch/metrics.h"

typedef struct {
    Device *device;
    const Code *code;
    const Launch *launch;
    int64_t budget; /* of timed instructions: 0 for no clock, NEVER for all */
    int threads;
    bool checks_hazards;
    ProgressHook progress, of_timing; /* of each engine */
} RunRequest;

/* Memory ends as the values engine leaves it, so the time that is asked for changes no value. The
 * results lie in the loader's arena. */
Results run_launch(Loader *loader, const RunRequest *request);
/* The values and the hazards are those of the request's PTX, and the times those of the same launch
 * as machine code. Unless both finish, all is the PTX's. */
Results run_with_machine_code(Loader *loader, const RunRequest *request, const Launch *launch,
                              const Code *code);
/* Gives results with no clock the times of an earlier launch of the same kernel and shape.
 * `launch` is this one, in the code that was timed then. */
void borrow_times(Arena *arena, Results *results, const Results *earlier, const Launch *launch);
