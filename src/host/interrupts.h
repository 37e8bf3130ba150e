/* The signals that ask a process to end: SIGINT, SIGTERM, SIGHUP and SIGQUIT. */
#pragma once

#include <signal.h>
#include <stdbool.h>

typedef struct {
    int signal;            /* 0 for none */
    bool is_from_terminal; /* if so, every process of our group got it too */
} Interrupt;

/* From now on these signals are only noted. Any that the process ignores stays ignored. */
void interrupts_catch(void);
/* Returns the last signal that was noted, and forgets it. */
Interrupt interrupts_take(void);
/* Gives the signals the handlers that they had before interrupts_catch. */
void interrupts_release(void);
