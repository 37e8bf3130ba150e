#include "launch/series.h"

#include "simt/link.h"

#include <math.h>

/* Both are in warp instructions. SETUP_COST is charged for starting the timing engine, so that a
 * series of tiny launches also comes to borrow. */
enum { SERIES_BUDGET = 2 * ESTIMATE_BUDGET, SETUP_COST = 40000 };
#define MAX_DRIFT 0.25

static void keep_sample(Arena *lasting, LaunchSeries *series, const Results *results) {
    const Kernel *kernel = results->launch->kernel;
    size_t bytes = kernel->code.count * sizeof(LineCounts);
    bool has_room = series->sample.lines && series->sample_is_sass == (kernel->sass != NULL);
    LineCounts *lines =
        has_room ? (LineCounts *)series->sample.lines : arena_take(lasting, bytes, 1);
    series->sample = (Results){.totals = results->totals,
                               .lines = memcpy(lines, results->lines, bytes),
                               .ptx_instructions = results->ptx_instructions};
    series->sample_is_sass = kernel->sass;
}

Results series_run(ErrorContext *errors, Arena *lasting, LaunchSeries *series,
                   LaunchRequest request, const Kernel *sass_kernel, const LoweredCode *sass_code) {
    bool borrows = request.budget < NEVER && series->timed_instructions >= SERIES_BUDGET;
    request.budget = borrows ? 0 : request.budget;
    Launch *sass_launch = NEW(errors->arena, Launch, 1);
    if (sass_kernel)
        *sass_launch = launch_with_kernel(errors->arena, request.launch, sass_kernel);
    Results results = request.budget && sass_kernel
                          ? launch_run_with_sass(errors, &request, sass_launch, sass_code)
                          : launch_run(errors, &request);
    if (borrows && results.totals.outcome == OUTCOME_FINISHED) {
        launch_borrow_times(errors->arena, &results, &series->sample,
                            series->sample_is_sass ? sass_launch : request.launch);
        if (fabs(ratio((double)results.ptx_instructions, (double)series->sample.ptx_instructions) -
                 1) > MAX_DRIFT)
            series->timed_instructions = SERIES_BUDGET / 2;
    } else if (results.has_clock) {
        series->timed_instructions +=
            MIN(results.totals.counters.instructions, ESTIMATE_BUDGET) + SETUP_COST;
        if (series->timed_instructions >= SERIES_BUDGET)
            keep_sample(lasting, series, &results);
    }
    return results;
}
