#include "ui/replay/run_config.h"

#include "host/allocation.h"

#include <stdlib.h>

RunConfig run_config_copy(int variant, Assignments assignments) {
    RunConfig config = {variant, assignments.count,
                        allocation_zeroed(assignments.count, sizeof(char *)),
                        assignments.nvcc_flags};
    for (int i = 0; i < assignments.count; i++)
        config.assignments[i] = strdup(assignments.items[i]);
    return config;
}

Assignments run_config_assignments(const RunConfig *config) {
    return (Assignments){(const char *const *)config->assignments, config->count,
                         config->nvcc_flags, NULL};
}

void run_config_free(RunConfig *config) {
    for (int i = 0; i < config->count; i++)
        free(config->assignments[i]);
    free((void *)config->assignments);
    *config = (RunConfig){.variant = NO_VARIANT};
}
