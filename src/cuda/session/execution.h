/* Runs a command, or compiles and runs a .cu file, with our CUDA runtime in place of NVIDIA's. */
#pragma once

#include "base/progress.h"
#include "cuda/session/session.h"
#include "host/process.h"
#include "scenario/scenario.h"

typedef struct {
    /* The caller fills these. */
    const char *const *command; /* its words, up to a null */
    Assignments assignments;    /* the GPU is the default preset unless these name another */
    SessionSettings settings;   /* "." as the folder for saving means the session's folder */
    /* With a terminal, the program gets our standard streams, and nvcc's messages go to standard
     * error. Without one, as under curses, the program reads nothing and prints into `output`. */
    bool has_terminal;
    ProgressHook progress; /* can cancel the run */

    /* execution_run fills these. */
    Session session;
    const char *gpu; /* its name */
    const char *output;
    int status;        /* the program's exit status */
    int signal;        /* that interrupted us, or 0 */
    bool is_cancelled; /* by the progress hook */
} Execution;

/* The session lasts until the caller ends it, after an error too. */
void execution_run(ErrorContext *errors, Execution *execution);
