/* The instructions that one warp has issued lately, each with its active mask. The journal has no
 * room for a trace of every warp, so the trace is recorded by a replay when the lanes view asks for
 * it. */
#pragma once

#include "base/progress.h"
#include "ui/replay/journal.h"

typedef struct Replay Replay;

typedef struct {
    Cycle cycle;
    int pc;
    Bitmask working; /* the active lanes whose predicate is true; for a branch, all active lanes */
    Bitmask running; /* the active mask */
    Bitmask live;    /* the lanes that had not exited */
    bool diverged;
} TracedIssue;

enum { TRACE_CAPACITY = 4 * TRACE_ISSUES };

typedef struct {
    const Sim *sim;
    int sm, slot;
    int64_t block;
    Cycle from, to; /* the trace holds the cycles from `from` up to `to` */
    TracedIssue issues[TRACE_CAPACITY];
    int count;
} WarpTrace;

/* As replay_seek, and makes the run's trace hold at least the warp's last TRACE_ISSUES issues. */
bool warp_trace_seek(Replay *run, Cycle cycle, int sm, int slot, ProgressHook progress);
