/* The timed engine is several times slower than the functional one, and the times of a build with
 * -G mean nothing. So a long debug launch need not be timed up to the block that the user wants to
 * see. Instead the run has a focus: the blocks before the focus run with no clock, the focus then
 * runs alone from cycle 0, and the rest of the grid follows it. A GPU may run the blocks in that
 * order too, and it is the order in which `exec` computes a launch's values.
 *
 * For example, to show block 4,000 of 4,096 we compute the blocks up to 3,999 and take a snapshot.
 * Stepping back in block 4,000 returns to that snapshot at the worst. Moving on to block 4,010
 * computes ten more blocks, and moving back to block 7 starts again from the launch's start. */
#include "ui/replay/focus.h"

#include "host/allocation.h"
#include "host/threads.h"
#include "ui/replay/replay.h"

/* Blocks run in batches, so that the user can stop them and the last batch can be undone. */
enum { BATCHES = 32, LEAST_BLOCKS_PER_THREAD = 4 };

typedef struct {
    Replay *run;
    FunctionalJob job;
    const bool *is_found;
    int64_t done; /* the end of the blocks that have finished */
    bool is_kept; /* the batch's results are in the run's memory */
} Batch;

static void try_batch(ErrorContext *errors, void *context) {
    Batch *batch = context;
    FunctionalResult result = functional_run(errors, &batch->job);
    batch->done = result.blocks_done;
    batch->is_kept = result.state.outcome == OUTCOME_FINISHED && !*batch->is_found;
    if (batch->is_kept)
        sim_add_printed(batch->run->sim, result.printed);
}

static void run_batch(Batch *batch) {
    Memory *memory = batch->job.memory;
    MemorySnapshot *before = memory_snapshot(memory);
    Arena arena = {0};
    Error no_room;
    if (!before || !error_try(&arena, &no_room, try_batch, batch) ||
        (!batch->is_kept && !memory_restore(memory, before)))
        allocation_fail();
    arena_free(&arena);
    memory_snapshot_free(memory, before);
}

/* Drops all that the run knows by cycle. */
static void set_focus(Replay *run, int64_t block) {
    run->focus = block;
    run->has_end = false;
    run->states = (StateHistory){0};
    run->timeline.scale = 0;
    run->trace.sim = NULL;
    run->writers.array = NULL;
    run->accesses.line = 0;
}

void focus_leave(Replay *run) {
    if (run->focus == NO_FOCUS)
        return;
    history_rewind(&run->history, false);
    set_focus(run, NO_FOCUS);
}

/* Moves the focus on, or back by way of the launch's start, towards the block `end`. */
static bool compute(Replay *run, int64_t end, const LoweredCode *code, Observer *observer,
                    const bool *is_found, ProgressHook progress) {
    bool goes_on = true, keeps_focus = run->focus != NO_FOCUS && run->focus <= end;
    int threads = observer ? 1 : threads_processor_count();
    int64_t blocks = volume(run->launch->blocks), first = keeps_focus ? run->focus : 0,
            next = first,
            size = MAX(blocks / BATCHES, threads > 1 ? threads * LEAST_BLOCKS_PER_THREAD : 1);
    history_rewind(&run->history, keeps_focus);
    while (goes_on && next < end && !*is_found) {
        Batch batch = {.run = run,
                       .job = {.memory = &run->scenario->device->memory,
                               .code = code,
                               .launch = run->launch,
                               .observers = observer,
                               .threads = threads,
                               .first_block = next,
                               .end_block = MIN(next + size, end)},
                       .is_found = is_found};
        run_batch(&batch);
        if (batch.is_kept) {
            next = batch.done;
        } else {
            /* The blocks before the one that did not finish run again, and are not seen twice. */
            end = batch.done;
            observer = NULL;
        }
        goes_on = next == end ||
                  progress_report(progress, ratio((double)(next - first), (double)(end - first)),
                                  NO_CLOCK);
    }
    if (next == blocks) {
        history_rewind(&run->history, false);
    } else {
        sim_skip_to_block(run->sim, next);
        history_take_focus(&run->history);
    }
    set_focus(run, next == blocks ? NO_FOCUS : next);
    return goes_on;
}

bool focus_on_block(Replay *run, int64_t block, ProgressHook progress) {
    return run->focus == block ||
           compute(run, block, &run->scenario->lowered, NULL, &(bool){false}, progress);
}

bool focus_search(Replay *run, int64_t first, int64_t end, Observer *observer, const bool *is_found,
                  ProgressHook progress) {
    return focus_on_block(run, first, progress) &&
           (run->focus < first ||
            compute(run, end, &run->scenario->lowered, observer, is_found, progress));
}

bool focus_search_code(Replay *run, int64_t first, const LoweredCode *code, const bool *is_found,
                       ProgressHook progress) {
    return focus_on_block(run, first, progress) &&
           (run->focus < first ||
            compute(run, volume(run->launch->blocks), code, NULL, is_found, progress));
}
