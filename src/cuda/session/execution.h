/* Runs a command, or a .cu file, with our runtime in the place of NVIDIA's. */
#pragma once

#include "base/progress.h"
#include "cuda/session/session.h"
#include "host/process.h"
#include "scenario/scenario.h"

typedef struct {
    const char *const *command; /* up to a null */
    Assignments assignments;    /* the GPU is the a100 unless they name another */
    SessionSettings settings;   /* a folder for saving may be "." for the session's own */
    /* If so, the program gets our standard streams, and nvcc's words go to standard error. If not,
     * as under curses, it reads nothing and what it prints is kept. */
    bool has_terminal;
    ProgressHook progress; /* which can cancel the run */

    Session session;
    const char *gpu, *output;
    int status;        /* the program's */
    int signal;        /* the one that we got, or 0 */
    bool is_cancelled; /* by the progress hook */
} Execution;

/* The session lasts until the caller ends it, after an error too. */
void execution_run(ErrorContext *errors, Execution *execution);
