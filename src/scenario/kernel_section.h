/* Reads the [kernel] section: loads or compiles the kernel, sets the launch's shape and limits,
 * binds the arguments, and refuses a launch that does not fit on the GPU. */
#pragma once

#include "scenario/scenario.h"

/* `variables` are the scenario's arrays. `substitute` is null, or a `code`, `file` or `model`
 * setting whose kernel takes the place of the scenario's own. */
void kernel_section_build(ErrorContext *errors, Scenario *scenario, const LastSettings *last,
                          Symbols variables, const Setting *substitute, const char *nvcc_flags);
