/* One thread's part of a values run: it takes blocks through their instructions. */
#pragma once

#include "functional/values.h"

typedef struct {
    Grid grid;
    Count *counts;
    int64_t allowance; /* of instructions */
} Runner;

/* Room for a block. */
typedef struct {
    Block block;
    int64_t issued[MAX_WARPS], all_issued;
} Residence;

void runner_start(Runner *runner, Arena *arena, const ValuesJob *job);
Residence *residence_new(Runner *runner, Arena *arena);
void move_in(Residence *residence, int64_t block);

typedef enum {
    TURN_FINISHED,
    TURN_PAUSED,  /* only so that the caller can look up */
    TURN_WAITS,   /* it seems, for another block */
    TURN_STOPPED, /* the whole run */
} Turn;

/* What shows that a block waits. It starts as zeros for each turn, and lasts over pauses. */
typedef struct {
    int64_t changes;           /* to memory, when it last looked */
    int64_t vain_polls, quiet; /* since the last change: polls, and all instructions */
    int64_t global_polls;
} Patience;

Turn run_block(Runner *runner, Residence *residence, Patience *patience);
/* After it has finished. */
void move_out(const Residence *residence, BlockWork *ranges);
