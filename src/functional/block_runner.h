/* Runs thread blocks through their instructions with no clock. Each host thread of the functional
 * engine has one BlockRunner. */
#pragma once

#include "functional/functional.h"
#include "functional/poll_watch.h"
#include "functional/profile.h"
#include "functional/touched_bytes.h"

typedef struct {
    Grid grid;
    InstructionCount *counts;
    /* The warp instructions that may still issue before the run ends at its limit. */
    int64_t budget;
    Profiler *profiler;     /* null if the job has no profile */
    ProfileParts parts;     /* of that profile */
    TouchRecorder *touches; /* null unless the job records them */
    PollWatch *polls;       /* null unless the launch may be seen to wait */
    int64_t clock_reads;
} BlockRunner;

/* The storage for one running block. It is reused for one block after another. */
typedef struct {
    Block block;
    /* The instructions that each warp has issued, and their sum. */
    int64_t issued[MAX_WARPS], all_issued;
    Cycle slept; /* in loops that wait for the clock */
    const Profiler *profiler;
    RangeProfile *profile; /* of the block's range, or null */
} ResidentBlock;

void block_runner_start(BlockRunner *runner, Arena *arena, const FunctionalJob *job);
ResidentBlock *resident_block_new(BlockRunner *runner, Arena *arena);
/* Starts the grid's block number `block` in this storage. */
void resident_block_start(ResidentBlock *resident, int64_t block);

/* Why a block stopped running. */
typedef enum {
    TURN_FINISHED,
    TURN_PAUSED,  /* so that the caller can report progress; the turn then goes on */
    TURN_WAITS,   /* the block seems to wait for another block */
    TURN_STOPPED, /* the whole launch has ended, by a fault, a deadlock or its limit */
} TurnEnd;

/* Spin detection for a whole block: the signs that it waits for another block. The counters start
 * at zero in each turn, and keep their values over a pause. */
typedef struct {
    int64_t progress_events;    /* GridState.progress_events when it was last looked at */
    int64_t futile_polls;       /* the atomics and volatile loads since the last change */
    int64_t quiet_instructions; /* all instructions since the last change */
    int64_t global_polls;       /* the polls of global memory in the whole turn */
} SpinCounters;

TurnEnd block_runner_run(BlockRunner *runner, ResidentBlock *resident, SpinCounters *spin);
/* Adds the instructions of a finished block to its range, and tells the observers that it has
 * left. */
void resident_block_retire(const ResidentBlock *resident, BlockWork *ranges);
