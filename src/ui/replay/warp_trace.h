/* What one warp has issued lately, and with which lanes. A replay finds it when it is asked for. */
#pragma once

#include "ui/replay/journal.h"

typedef struct {
    Cycle cycle;
    int pc;
    Set working, running, live; /* after the guard, before it, and all that had not exited */
    bool diverged;
} TracedIssue;

enum { TRACE_CAPACITY = 4 * TRACE_ISSUES };

typedef struct {
    const Sim *sim;
    int sm, slot;
    int64_t block;
    Cycle from, to; /* it holds the cycles from `from` up to `to` */
    TracedIssue issues[TRACE_CAPACITY];
    int count;
} WarpTrace;
