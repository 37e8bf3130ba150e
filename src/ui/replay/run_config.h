/* The choices that turn a scenario file into one run: the variant, and the SECTION.KEY=VALUE
 * assignments on top of it. A RunConfig owns copies of its assignments. */
#pragma once

#include "scenario/scenario.h"

typedef struct {
    int variant;
    int count;
    char **assignments;
    const char *nvcc_flags;
} RunConfig;

RunConfig run_config_copy(int variant, Assignments assignments);
Assignments run_config_assignments(const RunConfig *config);
void run_config_free(RunConfig *config);
