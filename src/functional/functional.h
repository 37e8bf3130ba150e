/* The functional engine: runs a launch to its end with no clock, using the same warp_execute as the
 * timed engine. Its results are those of running the blocks in order, however many host threads it
 * uses. */
#pragma once

#include "base/int_map.h"
#include "base/progress.h"
#include "simt/warp.h"

/* How often one instruction issued, and the sum of the threads that ran it. */
typedef struct {
    int64_t issued, threads;
} InstructionCount;

/* The warp instructions of some blocks: `instructions` sums over all warps, and `longest` sums over
 * the busiest warp of each block. */
typedef struct {
    int64_t instructions, longest;
} BlockWork;

enum { MOST_BLOCK_RANGES = 1 << 16 };

/* To bound memory, a large grid's blocks are counted in ranges of consecutive blocks. Returns the
 * base-2 logarithm of a range's length. */
INLINE int block_range_shift(int64_t blocks) {
    return blocks > MOST_BLOCK_RANGES ? highest_bit((Bitmask)(blocks - 1) / MOST_BLOCK_RANGES) + 1
                                      : 0;
}

typedef struct {
    Memory *memory;
    const LoweredCode *code;
    const Launch *launch;
    /* Observers get no issue events here, and they keep the run on one host thread. */
    Observer *observers;
    int threads;
    ProgressHook progress;
    const struct Profile *profile; /* to be filled in, or null */
    bool records_touches;
    /* If set, a launch that this sees to wait raises an error, with memory half written. */
    struct PollWatch *polls;
    /* Only the blocks from `first_block` up to `end_block` run, and the earlier ones count as done.
     * An `end_block` of 0 is the end of the grid. */
    int64_t first_block, end_block;
} FunctionalJob;

INLINE int64_t functional_end_block(const FunctionalJob *job) {
    return job->end_block ? job->end_block : volume(job->launch->blocks);
}

typedef struct {
    GridState state;
    Printed printed;
    int64_t blocks_started, blocks_done;
    int64_t blocks_in_parallel;          /* the blocks that ran on several host threads */
    InstructionCount *counts;            /* for each instruction */
    BlockWork *blocks;                   /* for each range of blocks; see block_range_shift */
    const struct TouchRecorder *touches; /* null unless the job records them */
} FunctionalResult;

/* The result is allocated in the arena of `errors`. The errors are lack of memory, and a wait
 * that the job's `polls` see. */
FunctionalResult functional_run(ErrorContext *errors, const FunctionalJob *job);

/* A run on one thread that pauses whenever the launch waits. It lies in the arena of `errors`,
 * which must be the same in each call. The job must last as long. */
typedef struct FunctionalRun FunctionalRun;
FunctionalRun *functional_start(ErrorContext *errors, const FunctionalJob *job);
/* Runs to the end, or until `polls` says that the launch waits. With no `polls` it never pauses.
 * During a pause, anybody may change memory. */
FunctionalResult functional_resume(ErrorContext *errors, FunctionalRun *run,
                                   struct PollWatch *polls);

/* Copies the counts of a launch that has finished. It must have printed nothing. */
FunctionalResult functional_result_copy(Arena *arena, const FunctionalResult *result,
                                        const Launch *launch);

/* Gives each host thread an observer of its own, which sees only the blocks of that thread. */
typedef struct {
    const void *context;
    const IntMap *stored_to; /* the allocations that are known to be written, by their index */
    bool retries_alone;      /* if the threads conflict, a single thread tries the whole launch */
    /* Makes an observer, on the thread that it is for. That thread stores to no allocation but
     * those of `stored_to`. */
    Observer *(*start)(const void *context, Arena *arena, const IntMap *stored_to);
    bool (*objects)(const Observer *observer); /* whether the try must be given up */
    void (*accept)(const Observer *observer);  /* is called for each, once the try has succeeded */
} ThreadObservers;

/* Tries the whole launch on several host threads. If the order of the blocks could matter, a block
 * does anything but finish, or an observer objects, this restores memory and returns false. */
bool functional_try_observed(ErrorContext *errors, const FunctionalJob *job,
                             const ThreadObservers *observers, FunctionalResult *result);

/* The work of one block of a grid, as the mean of its range. */
INLINE BlockWork functional_block_work(const FunctionalResult *result, int64_t grid_blocks,
                                       int64_t block) {
    int shift = block_range_shift(grid_blocks);
    int64_t count = MIN((int64_t)bit(shift), grid_blocks - (block >> shift << shift));
    const BlockWork *range = &result->blocks[block >> shift];
    return (BlockWork){divide_up(range->instructions, count), range->longest / count};
}

/* The warp instructions that a kernel of `length` instructions has issued. */
INLINE int64_t functional_instructions(const FunctionalResult *result, int length) {
    int64_t instructions = 0;
    for (int pc = 0; pc < length; pc++)
        instructions += result->counts[pc].issued;
    return instructions;
}
