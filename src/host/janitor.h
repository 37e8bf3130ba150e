/* A process that removes a folder when Warploom ends, whether by a signal, a crash or SIGKILL. */
#pragma once

#include <stdbool.h>
#include <sys/types.h>

typedef struct {
    pid_t pid;    /* 0 for none */
    int lifeline; /* the end of a pipe that closes when Warploom ends */
} Janitor;

/* False, with errno set, if no process can be started. */
bool janitor_start(Janitor *janitor, const char *folder);
/* Ends the janitor, once the caller has removed the folder itself. */
void janitor_dismiss(Janitor *janitor);
