/* Threads take runs of blocks from one counter, so each has its own in rising order. If no thread
 * meets a word that another has written (gpu/ownership.c), every block has then seen what it would
 * have seen in order. If one does, memory goes back to a fork, and the caller carries on alone.
 * That mostly shows within the first few blocks, so little is lost. */
#include "functional/speculation.h"

#include <stdatomic.h>
#include <stdlib.h>

enum { SHARES_FOR_THREAD = 32, MOST_ATTEMPTS = 12, STACK_BYTES = 1 << 20 };

typedef struct {
    const FunctionalJob *job;
    BlockWork *ranges;
    int64_t blocks, share; /* the second at a time */
    _Atomic int64_t next, allowance;
    atomic_bool has_failed;
    pthread_mutex_t lock;
} WorkQueue;

typedef struct {
    WorkQueue *crew;
    BlockRunner runner;
    ResidentBlock *residence;
    OwnershipWorker owner;
    pthread_t thread;
    bool has_thread;
} BlockWorker;

static bool run_one(BlockWorker *worker, int64_t block) {
    WorkQueue *crew = worker->crew;
    SpinCounters patience = {0};
    TurnEnd turn = TURN_PAUSED;
    worker->runner.allowance = crew->job->launch->max_instructions;
    resident_block_start(worker->residence, block);
    while (turn == TURN_PAUSED && !atomic_load_explicit(&crew->has_failed, memory_order_relaxed)) {
        turn = block_runner_run(&worker->runner, worker->residence, &patience);
        if (worker->owner.number == 1)
            progress_report(crew->job->progress, (double)block / (double)crew->blocks, NO_CYCLE);
    }
    if (turn == TURN_FINISHED)
        resident_block_retire(worker->residence, crew->ranges);
    return turn == TURN_FINISHED;
}

static void *work(void *context) {
    BlockWorker *worker = context;
    WorkQueue *crew = worker->crew;
    for (int64_t first = 0; (first = atomic_fetch_add(&crew->next, crew->share)) < crew->blocks;) {
        int64_t issued = 0, block = first, end = MIN(first + crew->share, crew->blocks);
        for (; block < end && run_one(worker, block); block++)
            issued += worker->residence->all_issued;
        if (block < end || (!crew->job->launch->limits_each_block &&
                            atomic_fetch_sub(&crew->allowance, issued) < issued)) {
            crew->has_failed = true;
            break;
        }
    }
    return NULL;
}

/* A thread that cannot start just leaves its share to the others. */
static void run_crew(BlockWorker **workers, int count) {
    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    pthread_attr_setstacksize(&attributes, STACK_BYTES);
    for (int i = 1; i < count; i++)
        workers[i]->has_thread =
            pthread_create(&workers[i]->thread, &attributes, work, workers[i]) == 0;
    work(workers[0]);
    for (int i = 1; i < count; i++)
        if (workers[i]->has_thread)
            pthread_join(workers[i]->thread, NULL);
    pthread_attr_destroy(&attributes);
}

typedef struct {
    const FunctionalJob *job;
    BlockRunner *runner;
    int64_t first;
    BlockWork *ranges;
    Allocation *written[MOST_ATTEMPTS];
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

static void try_spreading(ErrorContext *errors, void *context) {
    Speculation *spreading = context;
    const FunctionalJob *job = spreading->job;
    int64_t blocks = volume(job->launch->blocks), left = blocks - spreading->first;
    int count = (int)MIN(MIN(job->threads, MAX_OWNERS), left);
    WorkQueue crew = {job,
                      spreading->ranges,
                      blocks,
                      round_up(divide_up(left, (int64_t)count * SHARES_FOR_THREAD),
                               (int64_t)bit(block_range_shift(blocks))),
                      spreading->first,
                      spreading->runner->allowance,
                      false,
                      PTHREAD_MUTEX_INITIALIZER};
    WordOwners **owners = NEW(errors->arena, WordOwners *, job->memory->count);
    for (int i = 0; i < spreading->written_count; i++)
        owners[spreading->written[i]->index] =
            ownership_table_new(errors->arena, spreading->written[i]);
    BlockWorker *workers[MAX_OWNERS] = {0};
    for (int i = 0; i < count; i++) {
        /* An arena each, or neighbours would share the host's cache lines. */
        Arena *own = arena_scratch(errors->arena);
        BlockWorker *worker = workers[i] = arena_take_aligned(own, 1, sizeof *worker);
        *worker = (BlockWorker){&crew, .owner = {.owners = owners,
                                                 .memory = job->memory,
                                                 .lock = &crew.lock,
                                                 .number = i + 1}};
        block_runner_start(&worker->runner, own, job);
        worker->runner.grid.owner = &worker->owner;
        worker->residence = resident_block_new(&worker->runner, own);
    }
    run_crew(workers, count);
    spreading->has_succeeded = !crew.has_failed;
    for (int i = 0; i < count; i++) {
        if (spreading->has_succeeded)
            add_counts(spreading->runner, &workers[i]->runner);
        if (workers[i]->owner.untracked && !spreading->may_retry &&
            spreading->written_count < MOST_ATTEMPTS) {
            spreading->written[spreading->written_count++] = workers[i]->owner.untracked;
            spreading->may_retry = true;
        }
    }
}

bool speculation_run(ErrorContext *errors, const FunctionalJob *job, BlockRunner *runner,
                     int64_t first, BlockWork *ranges) {
    int64_t blocks = volume(job->launch->blocks), shift = block_range_shift(blocks);
    MemorySnapshot *before = memory_snapshot(job->memory);
    Speculation spreading = {job, runner, first, ranges, .may_retry = before};
    bool is_sound = true;
    while (spreading.may_retry && is_sound) {
        spreading.may_retry = false;
        Arena arena = {0};
        Error no_room;
        error_try(&arena, &no_room, try_spreading, &spreading);
        arena_free(&arena);
        if (spreading.has_succeeded)
            break;
        is_sound = memory_restore(job->memory, before);
        memset(ranges + (first >> shift), 0,
               (((blocks - 1) >> shift) + 1 - (first >> shift)) * sizeof *ranges);
    }
    memory_snapshot_free(job->memory, before);
    if (!is_sound)
        error_raise_no_memory(errors);
    return spreading.has_succeeded;
}
