/* The run speculates that the blocks are independent. Host threads take chunks of blocks from one
 * counter, so each thread runs its blocks in rising order. If no thread touches a word that another
 * thread has written (gpu/ownership.c checks that), every block sees what it would have seen in a
 * serial run. Otherwise memory is restored from a snapshot, and the caller continues serially. A
 * conflict mostly shows within the first few blocks, so little work is lost.
 *
 * Only allocations that are written need an ownership table. At first none has one; a store to such
 * an allocation ends the try, and the next try tracks that allocation too. */
#include "functional/speculation.h"

#include "host/thread_team.h"

#include <stdatomic.h>

enum { CHUNKS_PER_THREAD = 32, MAX_RETRIES = 12 };

typedef struct {
    const FunctionalJob *job;
    BlockWork *ranges;
    int64_t blocks;         /* of the grid */
    int64_t chunk;          /* the blocks that a thread takes at a time */
    _Atomic int64_t next;   /* the first block that no thread has taken */
    _Atomic int64_t budget; /* the instructions left under the launch's limit */
    atomic_bool has_failed;
    pthread_mutex_t lock; /* for gpu/ownership.c */
} WorkQueue;

typedef struct {
    WorkQueue *queue;
    BlockRunner runner;
    ResidentBlock *resident;
    OwnershipWorker owner;
} BlockWorker;

static bool run_block(BlockWorker *worker, int64_t block) {
    WorkQueue *queue = worker->queue;
    SpinCounters spin = {0};
    TurnEnd turn = TURN_PAUSED;
    worker->runner.budget = queue->job->launch->max_instructions;
    resident_block_start(worker->resident, block);
    while (turn == TURN_PAUSED && !atomic_load_explicit(&queue->has_failed, memory_order_relaxed)) {
        turn = block_runner_run(&worker->runner, worker->resident, &spin);
        if (worker->owner.number == 1)
            progress_report(queue->job->progress, (double)block / (double)queue->blocks, NO_CYCLE);
    }
    if (turn == TURN_FINISHED)
        resident_block_retire(worker->resident, queue->ranges);
    return turn == TURN_FINISHED;
}

static void *work(void *context) {
    BlockWorker *worker = context;
    WorkQueue *queue = worker->queue;
    for (int64_t first = 0;
         (first = atomic_fetch_add(&queue->next, queue->chunk)) < queue->blocks;) {
        int64_t issued = 0, block = first, end = MIN(first + queue->chunk, queue->blocks);
        for (; block < end && run_block(worker, block); block++)
            issued += worker->resident->all_issued;
        if (block < end || (!queue->job->launch->limits_each_block &&
                            atomic_fetch_sub(&queue->budget, issued) < issued)) {
            queue->has_failed = true;
            break;
        }
    }
    return NULL;
}

typedef struct {
    const FunctionalJob *job;
    BlockRunner *runner;
    int64_t first;
    BlockWork *ranges;
    /* The allocations that earlier tries found to be written. */
    Allocation *written[MAX_RETRIES];
    int written_count;
    bool has_succeeded, may_retry;
} Speculation;

static void add_counts(BlockRunner *sum, const BlockRunner *part) {
    for (int pc = 0; pc < sum->grid.code.length; pc++) {
        sum->counts[pc].issued += part->counts[pc].issued;
        sum->counts[pc].threads += part->counts[pc].threads;
    }
    sum->grid.state.divergent_branches += part->grid.state.divergent_branches;
}

static void try_in_parallel(ErrorContext *errors, void *context) {
    Speculation *speculation = context;
    const FunctionalJob *job = speculation->job;
    int64_t blocks = volume(job->launch->blocks), left = blocks - speculation->first;
    int count = (int)MIN(MIN(job->threads, MIN((int)MAX_OWNERS, (int)MAX_TEAM_THREADS)), left);
    WorkQueue queue = {.job = job,
                       .ranges = speculation->ranges,
                       .blocks = blocks,
                       .chunk = round_up(divide_up(left, (int64_t)count * CHUNKS_PER_THREAD),
                                         (int64_t)bit(block_range_shift(blocks))),
                       .next = speculation->first,
                       .budget = speculation->runner->budget,
                       .lock = PTHREAD_MUTEX_INITIALIZER};
    WordOwners **owners = NEW(errors->arena, WordOwners *, job->memory->count);
    for (int i = 0; i < speculation->written_count; i++)
        owners[speculation->written[i]->index] =
            ownership_table_new(errors->arena, speculation->written[i]);
    void *workers[MAX_OWNERS] = {0};
    for (int i = 0; i < count; i++) {
        /* Each worker has its own arena, or neighbours would share the host's cache lines. */
        Arena *own = arena_scratch(errors->arena);
        BlockWorker *worker = workers[i] = arena_take_aligned(own, 1, sizeof *worker);
        *worker = (BlockWorker){
            .queue = &queue,
            .owner = {
                .owners = owners, .memory = job->memory, .lock = &queue.lock, .number = i + 1}};
        block_runner_start(&worker->runner, own, job);
        worker->runner.grid.owner = &worker->owner;
        worker->resident = resident_block_new(&worker->runner, own);
    }
    thread_team_run(work, workers, count);
    speculation->has_succeeded = !queue.has_failed;
    for (int i = 0; i < count; i++) {
        const BlockWorker *worker = workers[i];
        if (speculation->has_succeeded)
            add_counts(speculation->runner, &worker->runner);
        if (worker->owner.untracked && !speculation->may_retry &&
            speculation->written_count < MAX_RETRIES) {
            speculation->written[speculation->written_count++] = worker->owner.untracked;
            speculation->may_retry = true;
        }
    }
}

bool speculation_run(ErrorContext *errors, const FunctionalJob *job, BlockRunner *runner,
                     int64_t first, BlockWork *ranges) {
    int64_t blocks = volume(job->launch->blocks), shift = block_range_shift(blocks);
    MemorySnapshot *before = memory_snapshot(job->memory);
    Speculation speculation = {
        .job = job, .runner = runner, .first = first, .ranges = ranges, .may_retry = before};
    bool is_restored = true;
    while (speculation.may_retry && is_restored) {
        speculation.may_retry = false;
        Arena arena = {0};
        Error no_room;
        error_try(&arena, &no_room, try_in_parallel, &speculation);
        arena_free(&arena);
        if (speculation.has_succeeded)
            break;
        is_restored = memory_restore(job->memory, before);
        memset(ranges + (first >> shift), 0,
               (((blocks - 1) >> shift) + 1 - (first >> shift)) * sizeof *ranges);
    }
    memory_snapshot_free(job->memory, before);
    if (!is_restored)
        error_raise_no_memory(errors);
    return speculation.has_succeeded;
}
