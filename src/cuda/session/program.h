/* A whole CUDA program for the visualizer: compiled, run to its end, and kept as a list of
 * launches, each of which is an ordinary scenario in a temporary folder. */
#pragma once

#include "cuda/session/execution.h"
#include "cuda/session/launch_record.h"

typedef struct {
    Arena arena;
    Execution execution;
    LIST(LaunchRecord) launches; /* at least one; each `scenario` is a whole path */
    double microseconds;         /* of all launches, also those that are not listed */
} Program;

/* Takes the command, the assignments, the terminal and the progress hook from `request`. Null on an
 * error, such as a line that does not compile or a program that launches nothing. */
Program *program_run(const Execution *request, Error *error);
/* Also removes the launches' scenarios from the disk. */
void program_free(Program *program);
