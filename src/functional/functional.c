/* Blocks run one after the other, each to its end. The next block starts early only when the
 * running blocks seem to wait for it, up to as many blocks as the GPU holds at once, and the
 * resident blocks then take turns. So a barrier across the grid works exactly when it would work on
 * that GPU.
 *
 * Once a launch has proved long enough, speculation.c tries the remaining blocks on several
 * threads. */
#include "functional/functional.h"

#include "functional/speculation.h"
#include "simt/control/deadlock.h"

struct FunctionalRun {
    ErrorContext *errors;
    const FunctionalJob *job;
    BlockRunner runner;
    FunctionalResult result;
    /* The end of the job's blocks, the blocks that fit on the GPU at once, and the instructions
     * that finished blocks have issued. */
    int64_t blocks, max_resident, issued;
    LIST(ResidentBlock *) slots; /* the first `resident_count` slots hold a block */
    int resident_count;
};

static bool may_speculate(const FunctionalJob *job) {
    bool is_ordered = job->observers;
    for (int pc = 0; pc < job->code->length; pc++)
        is_ordered |= (job->code->ops[pc].effects & ORDERED_ACROSS_BLOCKS) != 0;
    return !is_ordered;
}

static bool can_start(const FunctionalRun *run) {
    return run->result.blocks_started < run->blocks && run->resident_count < run->max_resident;
}

static void start_block(FunctionalRun *run) {
    if (run->resident_count == run->slots.count) {
        ResidentBlock *added = resident_block_new(&run->runner, run->errors->arena);
        *APPEND(run->errors->arena, run->slots) = added;
    }
    resident_block_start(run->slots.items[run->resident_count++], run->result.blocks_started++);
}

static void end_block(FunctionalRun *run, int index) {
    ResidentBlock **all = run->slots.items, *done = all[index];
    resident_block_retire(done, run->result.blocks);
    run->issued += done->all_issued;
    run->result.blocks_done++;
    if (run->runner.polls && run->runner.polls->rounds)
        poll_watch_clear(run->runner.polls);
    memmove(all + index, all + index + 1, (--run->resident_count - index) * sizeof *all);
    all[run->resident_count] = done;
    if (run->job->launch->limits_each_block)
        run->runner.budget = run->job->launch->max_instructions;
}

static TurnEnd take_turn(FunctionalRun *run, ResidentBlock *resident) {
    SpinCounters spin = {0};
    TurnEnd turn = TURN_PAUSED;
    while (turn == TURN_PAUSED) {
        turn = block_runner_run(&run->runner, resident, &spin);
        progress_report(run->job->progress, (double)run->result.blocks_done / (double)run->blocks,
                        NO_CYCLE);
    }
    return turn;
}

/* The warp to blame if all resident blocks are stuck, or else null. */
static const Warp *find_deadlock(const FunctionalRun *run, int64_t waiting) {
    const Warp *culprit = NULL;
    for (int i = 0; i < run->resident_count; i++) {
        const Block *block = &run->slots.items[i]->block;
        if (!deadlock_block_is_stuck(block))
            return NULL;
        EACH_BIT (index, block->running | block->waiting)
            culprit = culprit
                          ? deadlock_likelier_culprit(culprit, block_warp(block, index), waiting)
                          : block_warp(block, index);
    }
    return culprit;
}

static bool has_stored(const FunctionalRun *run) {
    const LoweredCode *code = run->job->code;
    for (int pc = 0; pc < code->length; pc++)
        if (run->runner.counts[pc].threads && (code->ops[pc].effects & STORES) &&
            code->ops[pc].instruction->modifiers.space <= SPACE_GLOBAL &&
            !int_map_get(&run->runner.polls->polling_pcs, pc))
            return true;
    return false;
}

static bool waits(const FunctionalRun *run) {
    return run->runner.polls && run->runner.polls->waits;
}

/* Every resident block has had its turn, and no further block can start. */
static void end_round(FunctionalRun *run) {
    PollWatch *polls = run->runner.polls;
    int64_t waiting = run->blocks - run->result.blocks_started,
            changes = run->runner.grid.state.progress_events - run->runner.clock_reads;
    const Warp *culprit = find_deadlock(run, waiting);
    if (polls && poll_watch_end_round(polls, run->errors->arena, changes, culprit))
        return;
    if (polls && waits(run))
        polls->has_stored = has_stored(run);
    else if (culprit)
        deadlock_report_spinning(culprit, waiting);
}

/* Starts the next block if none is resident, and runs until none is, or until the launch waits. */
static void run_next(FunctionalRun *run) {
    if (!run->resident_count)
        start_block(run);
    for (int index = 0; run->resident_count && !run->runner.grid.state.outcome && !waits(run);) {
        TurnEnd turn = take_turn(run, run->slots.items[index]);
        if (turn == TURN_FINISHED)
            end_block(run, index);
        else
            index++;
        if (index < run->resident_count || turn == TURN_STOPPED)
            continue;
        if (turn == TURN_WAITS && can_start(run)) {
            start_block(run);
            continue;
        }
        if (run->resident_count && !can_start(run))
            end_round(run);
        index = 0;
    }
}

static int64_t range_count(const Launch *launch) {
    int64_t blocks = volume(launch->blocks);
    return divide_up(blocks, (int64_t)bit(block_range_shift(blocks)));
}

static void start_run(FunctionalRun *run, ErrorContext *errors, const FunctionalJob *job) {
    const Launch *launch = job->launch;
    *run = (FunctionalRun){
        .errors = errors,
        .job = job,
        .result = {.blocks_started = job->first_block, .blocks_done = job->first_block},
        .blocks = functional_end_block(job),
        .max_resident = launch->gpu->sms * launch_occupancy(launch).blocks};
    block_runner_start(&run->runner, errors->arena, job);
    run->result.blocks = NEW(errors->arena, BlockWork, range_count(launch));
}

static FunctionalResult end_run(FunctionalRun *run) {
    GridState *state = &run->runner.grid.state;
    state->outcome = state->outcome ? state->outcome : OUTCOME_FINISHED;
    run->result.state = *state;
    run->result.printed = grid_printed(&run->runner.grid);
    run->result.counts = run->runner.counts;
    run->result.touches = run->runner.touches;
    return run->result;
}

FunctionalResult functional_run(ErrorContext *errors, const FunctionalJob *job) {
    FunctionalRun run;
    start_run(&run, errors, job);
    run.runner.polls = job->polls;
    int64_t range = (int64_t)bit(block_range_shift(volume(job->launch->blocks)));
    for (bool may_try = job->threads > 1 && may_speculate(job);
         !run.runner.grid.state.outcome && run.result.blocks_done < run.blocks;) {
        int64_t done = run.result.blocks_done;
        if (!may_try || run.issued < MIN_SERIAL_INSTRUCTIONS || done % range ||
            run.blocks - done < 2)
            run_next(&run);
        else
            may_try = speculation_run(errors, job, NULL, &run.runner, &run.result);
        if (waits(&run))
            error_raise(errors, (Span){0}, "the launch waits for a flag");
    }
    return end_run(&run);
}

FunctionalRun *functional_start(ErrorContext *errors, const FunctionalJob *job) {
    FunctionalRun *run = NEW(errors->arena, FunctionalRun, 1);
    start_run(run, errors, job);
    return run;
}

FunctionalResult functional_resume(ErrorContext *errors, FunctionalRun *run, PollWatch *polls) {
    Grid *grid = &run->runner.grid;
    run->errors = errors;
    run->runner.polls = polls;
    run->runner.budget = run->job->launch->max_instructions;
    /* Since the pause, allocations may have been freed, and the words that warps spin on changed.
     */
    memset(grid->last_allocation, 0, grid->code.length * sizeof *grid->last_allocation);
    grid->state.progress_events++;
    while (!grid->state.outcome && run->result.blocks_done < run->blocks && !waits(run))
        run_next(run);
    return waits(run) ? (FunctionalResult){.touches = run->runner.touches} : end_run(run);
}

/* An observer must see all blocks that touch a word, so no block runs before the speculation. */
bool functional_try_observed(ErrorContext *errors, const FunctionalJob *job,
                             const ThreadObservers *observers, FunctionalResult *result) {
    if ((job->threads < 2 && !observers->retries_alone) || !may_speculate(job) ||
        volume(job->launch->blocks) < 2)
        return false;
    FunctionalRun run;
    start_run(&run, errors, job);
    if (!speculation_run(errors, job, observers, &run.runner, &run.result))
        return false;
    *result = end_run(&run);
    return true;
}

FunctionalResult functional_result_copy(Arena *arena, const FunctionalResult *result,
                                        const Launch *launch) {
    int64_t length = launch->kernel->code.count, ranges = range_count(launch);
    return (FunctionalResult){.state = result->state,
                              .printed.text = "",
                              .blocks_started = result->blocks_started,
                              .blocks_done = result->blocks_done,
                              .counts = memcpy(NEW(arena, InstructionCount, length), result->counts,
                                               length * sizeof *result->counts),
                              .blocks = memcpy(NEW(arena, BlockWork, ranges), result->blocks,
                                               ranges * sizeof *result->blocks)};
}
