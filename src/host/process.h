/* Runs another program and waits for it. */
#pragma once

#include "base/error.h"

/* Passes signals on to a running process. `look` is called many times a second. It returns a signal
 * to send, or 0. */
typedef struct {
    int (*look)(void *context);
    void *context;
} SignalSource;

typedef struct {
    const char *file;             /* looked up on the path if it has no slash */
    const char *const *arguments; /* from the program's name up to a null */
    const char *const *variables; /* NAME=VALUE, up to a null; they add to the environment */
    const char *log; /* if given, the child reads nothing, and all that it prints goes there */
    SignalSource watcher;
} Process;

/* A shell's status for a program that a signal ended is this plus the signal. */
enum { SIGNAL_STATUS = 128 };

/* The exit status as a shell gives it, or -1 with errno set if the child could not start. */
int process_run(Arena *arena, const Process *child);
