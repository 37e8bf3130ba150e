/* One thread's part of a values run: it takes blocks through their instructions. */
#pragma once

#include "functional/functional.h"

typedef struct {
    Grid grid;
    InstructionCount *counts;
    int64_t budget; /* of instructions */
} BlockRunner;

/* Room for a block. */
typedef struct {
    Block block;
    int64_t issued[MAX_WARPS], all_issued;
} ResidentBlock;

void block_runner_start(BlockRunner *runner, Arena *arena, const FunctionalJob *job);
ResidentBlock *resident_block_new(BlockRunner *runner, Arena *arena);
void resident_block_start(ResidentBlock *resident, int64_t block);

typedef enum {
    TURN_FINISHED,
    TURN_PAUSED,  /* only so that the caller can look up */
    TURN_WAITS,   /* it seems, for another block */
    TURN_STOPPED, /* the whole run */
} TurnEnd;

/* What shows that a block waits. It starts as zeros for each turn, and lasts over pauses. */
typedef struct {
    int64_t changes; /* to memory, when it last looked */
    int64_t futile_polls,
        quiet_instructions; /* since the last change: polls, and all instructions */
    int64_t global_polls;
} SpinCounters;

TurnEnd block_runner_run(BlockRunner *runner, ResidentBlock *resident, SpinCounters *spin);
/* After it has finished. */
void resident_block_retire(const ResidentBlock *resident, BlockWork *ranges);
