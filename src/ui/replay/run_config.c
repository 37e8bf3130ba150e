#include "ui/replay/run_config.h"

#include "host/allocation.h"

#include <stdlib.h>

RunConfig run_config_copy(int variant, Assignments assignments) {
    RunConfig config = {.variant = variant,
                        .count = assignments.count,
                        .assignments = allocation_zeroed(assignments.count, sizeof(char *)),
                        .nvcc_flags = assignments.nvcc_flags};
    for (int i = 0; i < assignments.count; i++)
        config.assignments[i] = strdup(assignments.items[i]);
    return config;
}

Assignments run_config_assignments(const RunConfig *config) {
    return (Assignments){.items = (const char *const *)config->assignments,
                         .count = config->count,
                         .nvcc_flags = config->nvcc_flags};
}

void run_config_free(RunConfig *config) {
    for (int i = 0; i < config->count; i++)
        free(config->assignments[i]);
    free((void *)config->assignments);
    *config = (RunConfig){.variant = NO_VARIANT};
}
