/* Checkpoints of a run, within a budget, so that it can go back in time. See history.c. */
#pragma once

#include "timing/sim_snapshot.h"
#include "ui/replay/journal.h"

/* Two runs may be open at once, and together they stay within 256 MiB. */
enum { HISTORY_BUDGET = 112 << 20, MAX_CHECKPOINTS = 256 };

typedef struct {
    Cycle cycle;
    int64_t instructions;
    SimSnapshot snapshot;
    CompressedCopy journal;
    size_t bytes;
} Checkpoint;

typedef struct {
    Sim *sim;
    Journal *journal;
    Checkpoint start; /* which holds no page of memory, and so is never lost */
    Checkpoint checkpoints[MAX_CHECKPOINTS]; /* by cycle */
    int count;
    size_t bytes, budget; /* `bytes` leaves out the pages of memory */
    int64_t spacing;      /* instructions between checkpoints */
    int64_t last;         /* the instructions at which one was last considered */
} History;

void history_start(History *history, Sim *sim, Journal *journal);
void history_free(History *history);
size_t history_bytes(const History *history);
/* Moves to the latest known moment at or before `cycle`; that may be where the run already is. */
void history_jump(History *history, Cycle cycle);
/* Runs towards `cycle` for at most about that many instructions, and takes checkpoints when due. */
void history_advance(History *history, Cycle cycle, int64_t instructions);
/* The cycle on the way to `goal` at which to call history_mark, so that steps back from there are
 * quick; or the goal itself if there is no need. */
Cycle history_approach(const History *history, Cycle goal);
void history_mark(History *history);
