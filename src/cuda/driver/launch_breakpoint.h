/* Only the first launches of a series are saved for the screen. When the user looks for a
 * breakpoint in the later ones, the program runs again, and those that meet it are saved too. */
#pragma once

#include "cuda/driver/launch_recording.h"

/* Whether a thread of the launch meets the session's breakpoint. Memory ends as `job->before` has
 * it. */
bool launch_breakpoint_is_met(const LaunchJob *job);
