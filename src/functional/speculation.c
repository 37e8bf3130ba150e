/* The run speculates that the blocks are independent. Host threads take chunks of blocks from one
 * counter, so each thread runs its blocks in rising order. If no thread touches a word that another
 * thread has written (gpu/ownership.c checks that), every block sees what it would have seen in a
 * serial run. Otherwise memory is restored from a snapshot, and the caller continues serially. A
 * conflict mostly shows within the first few blocks, so little work is lost. Atomics whose results
 * nobody reads are no conflict; see reduction_log.h.
 *
 * Only allocations that are written need an ownership table. At first only those have one that are
 * known to be written. A store to any other ends the try, and the next try tracks that one too. */
#include "functional/speculation.h"

#include "host/thread_team.h"
#include "simt/memory/reduction_log.h"

#include <stdatomic.h>

enum {
    CHUNKS_PER_THREAD = 32,
    MAX_TRIES = 13,
    /* Observers are slow, so a block that may be endless gets only this fraction of its limit. */
    OBSERVED_LIMIT_DIVISOR = 16,
};

/* What all tries have in common. */
typedef struct {
    const FunctionalJob *job;
    const ThreadObservers *observers;
    BlockRunner *runner;
    FunctionalResult *result;
    int64_t blocks;   /* the end of the job's blocks */
    int threads;      /* that the next try may use */
    IntMap stored_to; /* the allocations that get an ownership table, by their index */
    bool has_succeeded, may_retry;
} Speculation;

typedef struct {
    const Speculation *speculation;
    int64_t chunk;          /* the blocks that a thread takes at a time */
    _Atomic int64_t next;   /* the first block that no thread has taken */
    _Atomic int64_t budget; /* the instructions left under the launch's limit */
    atomic_bool has_failed;
    pthread_mutex_t lock; /* for gpu/ownership.c and `reductions` */
    ReductionOrder reductions;
} WorkQueue;

typedef struct {
    WorkQueue *queue;
    FunctionalJob job; /* with this worker's observer */
    BlockRunner runner;
    ResidentBlock *resident; /* null until the worker has started */
    OwnershipWorker owner;
    int64_t issued;
    int64_t quota; /* it takes no further chunk once it has issued so many instructions */
    jmp_buf out_of_memory;
} BlockWorker;

static bool run_block(BlockWorker *worker, int64_t block) {
    WorkQueue *queue = worker->queue;
    const Speculation *speculation = queue->speculation;
    const ThreadObservers *observers = speculation->observers;
    SpinCounters spin = {0};
    TurnEnd turn = TURN_PAUSED;
    worker->runner.budget =
        worker->job.launch->max_instructions / (observers ? OBSERVED_LIMIT_DIVISOR : 1);
    resident_block_start(worker->resident, block);
    while (turn == TURN_PAUSED && !atomic_load_explicit(&queue->has_failed, memory_order_relaxed)) {
        turn = block_runner_run(&worker->runner, worker->resident, &spin);
        if (worker->owner.number == 1)
            progress_report(worker->job.progress, (double)block / (double)speculation->blocks,
                            NO_CYCLE);
        if (observers && observers->objects(worker->job.observers))
            return false;
    }
    if (turn != TURN_FINISHED)
        return false;
    resident_block_retire(worker->resident, speculation->result->blocks);
    worker->issued += worker->resident->all_issued;
    return true;
}

static void start_worker(BlockWorker *worker) {
    const Speculation *speculation = worker->queue->speculation;
    const ThreadObservers *observers = speculation->observers;
    Arena *arena = worker->owner.arena;
    if (observers)
        worker->job.observers =
            observers->start(observers->context, arena, &speculation->stored_to);
    block_runner_start(&worker->runner, arena, &worker->job);
    worker->runner.grid.owner = &worker->owner;
    worker->resident = resident_block_new(&worker->runner, arena);
}

/* A worker that is alone applies its reductions at once. */
static bool run_chunk(BlockWorker *worker, int64_t first, int64_t end) {
    WorkQueue *queue = worker->queue;
    ReductionLog *log = NULL;
    if (!worker->owner.is_alone) {
        log = NEW(worker->owner.arena, ReductionLog, 1);
        *log = (ReductionLog){
            .arena = arena_scratch(worker->owner.arena), .first_block = first, .end_block = end};
    }
    worker->runner.grid.reductions = log;
    for (int64_t block = first; block < end; block++)
        if (!run_block(worker, block))
            return false;
    if (log) {
        pthread_mutex_lock(&queue->lock);
        reduction_order_submit(&queue->reductions, log);
        pthread_mutex_unlock(&queue->lock);
    }
    return true;
}

/* Returns false if the try has failed. */
static bool run_chunks(BlockWorker *worker) {
    WorkQueue *queue = worker->queue;
    int64_t blocks = queue->speculation->blocks, first = 0;
    while (worker->issued < worker->quota &&
           (first = atomic_fetch_add(&queue->next, queue->chunk)) < blocks) {
        if (!worker->resident)
            start_worker(worker);
        int64_t before = worker->issued;
        if (!run_chunk(worker, first, MIN(first + queue->chunk, blocks)))
            return false;
        int64_t issued = worker->issued - before;
        if (!worker->job.launch->limits_each_block &&
            atomic_fetch_sub(&queue->budget, issued) < issued)
            return false;
    }
    return true;
}

static void leave_work(void *context) {
    BlockWorker *worker = context;
    longjmp(worker->out_of_memory, 1);
}

static void *work(void *context) {
    BlockWorker *worker = context;
    if (setjmp(worker->out_of_memory) == 0)
        if (run_chunks(worker))
            return NULL;
    worker->queue->has_failed = true;
    return NULL;
}

/* Each worker has its own arena, or neighbours would share the host's cache lines. */
static BlockWorker *worker_new(Arena *parent, WorkQueue *queue, int number) {
    const FunctionalJob *job = queue->speculation->job;
    Arena *arena = arena_scratch(parent);
    BlockWorker *worker = arena_take_aligned(arena, 1, sizeof *worker);
    *worker = (BlockWorker){.queue = queue,
                            .job = *job,
                            .owner = {.memory = job->memory,
                                      .arena = arena,
                                      .lock = &queue->lock,
                                      .number = number,
                                      .is_alone = queue->speculation->threads == 1},
                            .quota = INT64_MAX};
    arena->on_out_of_memory = (OutOfMemoryHandler){.leave = leave_work, .context = worker};
    return worker;
}

static void accept_work(const Speculation *speculation, const BlockWorker *worker) {
    BlockRunner *sum = speculation->runner;
    const BlockRunner *part = &worker->runner;
    for (int pc = 0; pc < sum->grid.code.length; pc++) {
        sum->counts[pc].issued += part->counts[pc].issued;
        sum->counts[pc].threads += part->counts[pc].threads;
    }
    sum->grid.state.divergent_branches += part->grid.state.divergent_branches;
    if (sum->touches)
        touch_recorder_merge(sum->touches, part->touches);
    if (speculation->observers)
        speculation->observers->accept(worker->job.observers);
}

/* Gives each allocation that is stored to a fresh ownership table, or with no arena none. */
static void set_owners(const Speculation *speculation, Arena *arena) {
    EACH (const IntMapSlot, stored, speculation->stored_to.slots) {
        Allocation *allocation = stored->value;
        if (allocation)
            allocation->owners = arena ? ownership_table_new(arena, allocation) : NULL;
    }
}

static void try_in_parallel(ErrorContext *errors, void *context) {
    Speculation *speculation = context;
    FunctionalResult *result = speculation->result;
    int64_t range = (int64_t)bit(block_range_shift(volume(speculation->job->launch->blocks)));
    WorkQueue queue = {.speculation = speculation,
                       .chunk = range,
                       .next = result->blocks_done,
                       .budget = speculation->runner->budget,
                       .lock = PTHREAD_MUTEX_INITIALIZER,
                       .reductions.next_block = result->blocks_done};
    set_owners(speculation, errors->arena);
    BlockWorker *first = worker_new(errors->arena, &queue, 1);
    /* The first worker runs alone until the launch has proved long enough. */
    first->quota = result->blocks_done ? 0 : MIN_SERIAL_INSTRUCTIONS;
    work(first);
    first->quota = INT64_MAX;
    int64_t left = queue.has_failed ? 0 : MAX(speculation->blocks - queue.next, 0);
    int count =
        (int)CLAMP(left, 1, MIN(speculation->threads, MIN((int)MAX_OWNERS, (int)MAX_TEAM_THREADS)));
    void *workers[MAX_OWNERS] = {first};
    for (int i = 1; i < count; i++)
        workers[i] = worker_new(errors->arena, &queue, i + 1);
    queue.chunk = round_up(divide_up(left, (int64_t)count * CHUNKS_PER_THREAD), range);
    if (left)
        thread_team_run(work, workers, count);
    speculation->has_succeeded = !queue.has_failed;
    for (int i = 0; i < count; i++) {
        const BlockWorker *worker = workers[i];
        if (speculation->has_succeeded && worker->resident)
            accept_work(speculation, worker);
        if (worker->owner.has_conflict && speculation->observers &&
            speculation->observers->retries_alone) {
            speculation->threads = 1;
            speculation->may_retry = true;
        }
        if (worker->owner.untracked) {
            int_map_set(&speculation->stored_to, worker->owner.untracked->index,
                        worker->owner.untracked);
            speculation->may_retry = true;
        }
    }
    if (speculation->has_succeeded) {
        result->blocks_started = result->blocks_done = speculation->blocks;
        result->blocks_in_parallel = count > 1 ? left : 0;
    }
}

bool speculation_run(ErrorContext *errors, const FunctionalJob *job,
                     const ThreadObservers *observers, BlockRunner *runner,
                     FunctionalResult *result) {
    Speculation speculation = {.job = job,
                               .observers = observers,
                               .runner = runner,
                               .result = result,
                               .blocks = functional_end_block(job),
                               .threads = MAX(job->threads, 1),
                               .stored_to.arena = errors->arena};
    if (observers)
        speculation.stored_to = int_map_copy(errors->arena, observers->stored_to);
    int shift = block_range_shift(volume(job->launch->blocks));
    int64_t first_range = result->blocks_done >> shift,
            last_range = (speculation.blocks - 1) >> shift;
    MemorySnapshot *before = memory_snapshot(job->memory);
    bool is_restored = true;
    speculation.may_retry = before;
    for (int tries = 0; speculation.may_retry && is_restored && tries < MAX_TRIES; tries++) {
        speculation.may_retry = false;
        Arena arena = {0};
        Error no_room;
        error_try(&arena, &no_room, try_in_parallel, &speculation);
        set_owners(&speculation, NULL);
        arena_free(&arena);
        if (speculation.has_succeeded)
            break;
        is_restored = memory_restore(job->memory, before);
        memset(result->blocks + first_range, 0, (last_range + 1 - first_range) * sizeof(BlockWork));
    }
    memory_snapshot_free(job->memory, before);
    if (!is_restored)
        error_raise_no_memory(errors);
    return speculation.has_succeeded;
}
