/* Blocks run one after the other, each to its end. Only when one seems to wait for another does the
 * next start beside it, up to as many as the GPU holds, and those then take turns. So a barrier
 * across the grid works just when it would on that GPU. */
#include "functional/values.h"

#include "functional/spread.h"
#include "simt/control/deadlock.h"

/* Less work than this is not worth starting threads for. */
enum { INSTRUCTIONS_ALONE = 1 << 15 };

typedef struct {
    Loader *loader;
    const ValuesJob *job;
    Runner runner;
    Work work;
    int64_t blocks, room, issued;
    LIST(Residence *) residences; /* the first `resident` hold a block */
    int resident;
} Evaluation;

static bool may_spread(const ValuesJob *job) {
    bool is_ordered = job->observers || job->threads < 2;
    for (int pc = 0; pc < job->code->length; pc++)
        is_ordered |= (job->code->ops[pc].effects & IN_ORDER) != 0;
    return !is_ordered;
}

static bool can_start(const Evaluation *run) {
    return run->work.blocks_started < run->blocks && run->resident < run->room;
}

static void start_block(Evaluation *run) {
    if (run->resident == run->residences.count) {
        Residence *added = residence_new(&run->runner, run->loader->arena);
        *APPEND(run->loader->arena, run->residences) = added;
    }
    move_in(run->residences.items[run->resident++], run->work.blocks_started++);
}

static void end_block(Evaluation *run, int index) {
    Residence **all = run->residences.items, *done = all[index];
    move_out(done, run->work.blocks);
    run->issued += done->all_issued;
    run->work.blocks_done++;
    memmove(all + index, all + index + 1, (--run->resident - index) * sizeof *all);
    all[run->resident] = done;
    if (run->job->launch->limits_each_block)
        run->runner.allowance = run->job->launch->max_instructions;
}

static Turn take_turn(Evaluation *run, Residence *residence) {
    Patience patience = {0};
    Turn turn = TURN_PAUSED;
    while (turn == TURN_PAUSED) {
        turn = run_block(&run->runner, residence, &patience);
        progress_report(run->job->progress, (double)run->work.blocks_done / (double)run->blocks,
                        NO_CYCLE);
    }
    return turn;
}

static void check_for_deadlock(const Evaluation *run) {
    const Warp *culprit = NULL;
    int64_t waiting = run->blocks - run->work.blocks_started;
    for (int i = 0; i < run->resident; i++) {
        const Block *block = &run->residences.items[i]->block;
        if (!block_is_stuck(block))
            return;
        EACH_BIT (index, block->running | block->waiting)
            culprit = culprit ? likelier_culprit(culprit, block_warp(block, index), waiting)
                              : block_warp(block, index);
    }
    if (culprit)
        report_spinning(culprit, waiting);
}

/* Starts a block, and goes on until none is resident. */
static void run_next(Evaluation *run) {
    start_block(run);
    for (int index = 0; run->resident && !run->runner.grid.state.outcome;) {
        Turn turn = take_turn(run, run->residences.items[index]);
        if (turn == TURN_FINISHED)
            end_block(run, index);
        else
            index++;
        if (index < run->resident || turn == TURN_STOPPED)
            continue;
        if (turn == TURN_WAITS && can_start(run)) {
            start_block(run);
            continue;
        }
        if (!can_start(run))
            check_for_deadlock(run);
        index = 0;
    }
}

Work values_run(Loader *loader, const ValuesJob *job) {
    const Launch *launch = job->launch;
    Evaluation run = {loader, job, .blocks = volume(launch->blocks),
                      .room = launch->machine->sms * launch_occupancy(launch).blocks};
    int64_t range = (int64_t)bit(block_range_shift(run.blocks));
    runner_start(&run.runner, loader->arena, job);
    run.work.blocks = NEW(loader->arena, BlockWork, divide_up(run.blocks, range));
    GridState *state = &run.runner.grid.state;
    for (bool may_try = may_spread(job); !state->outcome && run.work.blocks_done < run.blocks;) {
        int64_t done = run.work.blocks_done;
        if (!may_try || run.issued < INSTRUCTIONS_ALONE || done % range || run.blocks - done < 2)
            run_next(&run);
        else if ((may_try = spread_blocks(loader, job, &run.runner, done, run.work.blocks)))
            run.work = (Work){.blocks_started = run.blocks,
                              .blocks_done = run.blocks,
                              .blocks_spread = run.blocks - done,
                              .blocks = run.work.blocks};
    }
    state->outcome = state->outcome ? state->outcome : OUTCOME_FINISHED;
    run.work.state = *state;
    run.work.printed = grid_printed(&run.runner.grid);
    run.work.counts = run.runner.counts;
    return run.work;
}
