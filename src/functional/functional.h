/* The values engine: runs a launch to its end with no clock, by the same steps as the timed one.
 * Its results are those of running the blocks in order, however many threads it uses. */
#pragma once

#include "base/progress.h"
#include "simt/warp.h"

typedef struct {
    int64_t issued, threads;
} InstructionCount;

/* Warp instructions: of all a block's warps, and of the one that issued the most. */
typedef struct {
    int64_t instructions, longest;
} BlockWork;

enum { MOST_BLOCK_RANGES = 1 << 16 };

/* A large grid's blocks are counted in ranges of 1 << this. */
INLINE int block_range_shift(int64_t blocks) {
    return blocks > MOST_BLOCK_RANGES ? highest_bit((Set)(blocks - 1) / MOST_BLOCK_RANGES) + 1 : 0;
}

typedef struct {
    Memory *memory;
    const LoweredCode *code;
    const Launch *launch;
    Observer *observers; /* which get no issues, and keep the run on one thread */
    int threads;
    ProgressHook progress;
} FunctionalJob;

typedef struct {
    GridState state;
    Printed printed;
    int64_t blocks_started, blocks_done;
    int64_t blocks_in_parallel; /* that ran side by side */
    InstructionCount *counts;   /* for each instruction */
    BlockWork *blocks;          /* for each range */
} FunctionalResult;

/* The result lies in the loader's arena. It fails only for lack of memory. */
FunctionalResult functional_run(ErrorContext *errors, const FunctionalJob *job);
