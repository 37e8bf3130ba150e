/* Checkpoints of a run, kept within a memory budget, so that the run can go back in time. history.c
 * explains the method. */
#pragma once

#include "timing/sim_snapshot.h"
#include "ui/replay/journal.h"

/* Two runs are open while they are compared, and together they must stay within 256 MiB. */
enum { HISTORY_BUDGET = 112 << 20, MAX_CHECKPOINTS = 256 };

typedef struct {
    Cycle cycle;
    int64_t instructions;
    int64_t blocks_started;
    SimSnapshot snapshot;
    CompressedCopy journal;
    size_t bytes;
} Checkpoint;

typedef struct {
    Sim *sim;
    Journal *journal;
    Checkpoint start; /* needs no saved page of memory, so it is never lost */
    Checkpoint focus; /* takes the place of `start` if its snapshot has been taken; see focus.h */
    bool has_focused; /* the pages that `focus` needs may have gone over the budget */
    Checkpoint checkpoints[MAX_CHECKPOINTS]; /* sorted by cycle */
    int count;
    size_t bytes; /* of the checkpoints, without the saved pages of global memory */
    size_t budget;
    int64_t spacing; /* instructions between checkpoints */
    int64_t last;    /* the instruction count when a checkpoint was last due */
    Cycle home;      /* a search will come back to it, so its checkpoint goes last; or 0 */
} History;

void history_start(History *history, Sim *sim, Journal *journal);
void history_free(History *history);
size_t history_bytes(const History *history);
/* Restores the latest checkpoint at or before `cycle`, unless the run is already nearer to
 * `cycle`. */
void history_jump(History *history, Cycle cycle);
/* Runs towards `cycle` for about `instructions` at most, and takes a checkpoint if one is due.
 * `goal` is a cycle that the run is sure to go on to, or 0. */
void history_advance(History *history, Cycle cycle, int64_t instructions, Cycle goal);
/* The cycle, shortly before `goal`, at which the caller should stop and call history_mark, so that
 * steps back from the goal are quick. Returns `goal` if no such checkpoint is needed. */
Cycle history_approach(const History *history, Cycle goal);
/* Takes a checkpoint now, unless there is one shortly before. */
void history_mark(History *history);
/* The latest cycle that the run can jump to in which the block has not started. */
Cycle history_before_block(const History *history, int64_t block);

/* Drops all checkpoints, and goes back to before cycle 0: of the focus if it is kept, and else of
 * the launch. */
void history_rewind(History *history, bool keeps_focus);
/* Makes the rewound run, as the caller has changed it, the focus. */
void history_take_focus(History *history);
