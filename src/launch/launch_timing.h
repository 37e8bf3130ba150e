/* Gives a launch that the functional engine has run its times: exact ones, or an estimate. */
#pragma once

#include "launch/launch_run.h"

/* Puts the times in the run's results, and moves the device's L2 and clock on. Memory ends as the
 * functional engine left it, unless the kernel `shows_clock` in its results. */
void launch_timing_run(ErrorContext *errors, LaunchRun *run, bool shows_clock);
