/* Decides which of a kernel's repeated launches are timed, and which borrow their times.
 *
 * A series is the launches of one kernel with one shape. Its first launches are timed, until 8
 * million warp instructions have been. Later launches only compute their values. They borrow the
 * times of the last timed launch, scaled by their own count of instructions. If that count differs
 * from the timed launch's by more than a quarter, the series goes back to timing for a while.
 *
 * For example, of 1,000 launches with a million instructions each, the first 8 are timed. */
#pragma once

#include "launch/launcher.h"

/* Starts zeroed. */
typedef struct {
    int64_t timed_instructions; /* what timing the series has cost so far */
    Results sample;             /* only the figures of the launch whose times are borrowed */
    bool sample_is_sass;
} LaunchSeries;

/* Runs the next launch of the series, as launch_run does. If `sass_kernel` is not null, it and its
 * `sass_code` are timed in place of the request's PTX. `lasting` must last as long as the series.
 */
Results series_run(ErrorContext *errors, Arena *lasting, LaunchSeries *series,
                   LaunchRequest request, const Kernel *sass_kernel, const LoweredCode *sass_code);
