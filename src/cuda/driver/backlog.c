#include "cuda/driver/backlog.h"

#include "cuda/driver/messages.h"
#include "cuda/driver/page_guards.h"
#include "cuda/driver/program_log.h"
#include "cuda/driver/waiting_launches.h"
#include "host/allocation.h"
#include "host/clock.h"
#include "host/library_call.h"
#include "host/threads.h"

#include <stdlib.h>

/* Our thread looks at the backlog once in each tick. It needs the lock for that, so the time that
 * the simulator takes for other launches does not count. These are the ticks in which nothing
 * moves, after which a wait is given up. */
enum {
    TICK_MICROSECONDS = 250,
    TICKS_IN_A_SECOND = 1000000 / TICK_MICROSECONDS,
    PATIENCE_IN_A_CALL = 10 * TICKS_IN_A_SECOND,
    PATIENCE_WITH_NO_CALL = 30 * TICKS_IN_A_SECOND,
    /* So long a kernel that has stored something is kept from showing that; see waiting_launches.h.
     */
    PATIENCE_BEFORE_LIVE = TICKS_IN_A_SECOND / 10,
};

typedef struct DeferredOperation {
    struct DeferredOperation *next;
    CudaStream stream;
    Operation operation;
    RuntimeCall call;
    int64_t ticket; /* how many operations its channel had deferred before it */
    bool is_running;
} DeferredOperation;

/* In the order of the calls. */
static DeferredOperation *first, **end = &first;
static int64_t in_blocking_streams, idle_ticks;
static int blocked_threads, running_operations;
static bool has_thread;
static _Thread_local bool is_our_thread, is_in_operation;

static bool has_deferred(const Channel *channel) {
    return channel->resumed < channel->deferred;
}

bool backlog_is_past(const void *channel) {
    return channel ? !has_deferred(channel) &&
                         !(channel == queue_legacy_channel() && in_blocking_streams)
                   : !first;
}

bool backlog_holds(const CudaStream *stream) {
    return !backlog_is_past(stream->channel) ||
           (stream->channel->is_blocking && has_deferred(queue_legacy_channel()));
}

static void remove_operation(DeferredOperation *done) {
    DeferredOperation **link = &first;
    while (*link != done)
        link = &(*link)->next;
    if (!(*link = done->next))
        end = link;
    done->stream.channel->resumed++;
    in_blocking_streams -= done->stream.channel->is_blocking;
    free((void *)done->operation.arguments);
    free(done);
}

/* The call has long returned, so an error is left for the host's next wait. */
static bool try_to_run(DeferredOperation *deferred) {
    RuntimeCall present = cuda_context.call;
    cuda_context.call = deferred->call;
    running_operations += deferred->is_running = is_in_operation = true;
    CudaError status = operation_run(&deferred->stream, deferred->operation);
    deferred->is_running = is_in_operation = false;
    running_operations--;
    cuda_context.call = present;
    if (status == cudaErrorNotReady)
        return false;
    if (!cuda_context.pending_error)
        cuda_context.pending_error = status;
    remove_operation(deferred);
    return true;
}

/* Returns whether an operation has run to its end. */
static bool run_first_ready(void) {
    bool follows_legacy = false, follows_blocking = false;
    for (DeferredOperation *deferred = first; deferred; deferred = deferred->next) {
        const Channel *channel = deferred->stream.channel;
        bool is_legacy = channel == queue_legacy_channel(),
             is_held = deferred->is_running || deferred->ticket != channel->resumed ||
                       (is_legacy ? follows_blocking : channel->is_blocking && follows_legacy);
        if (!is_held && try_to_run(deferred))
            return true;
        follows_legacy |= is_legacy;
        follows_blocking |= channel->is_blocking;
    }
    return false;
}

/* Returns whether anything has moved. */
static bool take_step(void) {
    int64_t runs = waiting_launches_run_count();
    bool has_moved = run_first_ready() || runs != waiting_launches_run_count();
    idle_ticks = has_moved ? 0 : idle_ticks;
    return has_moved;
}

void backlog_advance(void) {
    while (first && !is_in_operation && take_step())
        ;
}

static void give_up(void) {
    if (!waiting_launches_give_up_one()) {
        message_print("a stream waits for an event that another process does not come to");
        cuda_context.pending_error = cudaErrorLaunchTimeout;
    }
    idle_ticks = 0;
    backlog_advance();
}

/* A host that polls for the answer of a deadlocked kernel would do so for ever. */
static void give_up_in_background(void) {
    enum { STATUS_OF_A_HANG = 3 };
    give_up();
    if (!cuda_context.pending_error)
        return;
    message_print("the program is ended, since for %d s it has neither released that kernel nor "
                  "waited for it",
                  PATIENCE_WITH_NO_CALL / TICKS_IN_A_SECOND);
    queue_drain();
    program_log_flush();
    _Exit(STATUS_OF_A_HANG);
}

/* Entering the context stops the program's clocks, so a tick does that only if there is work. */
static bool tick_finds_work(void) {
    idle_ticks = running_operations ? 0 : idle_ticks + 1;
    if (idle_ticks == PATIENCE_BEFORE_LIVE)
        waiting_launches_go_live();
    if (blocked_threads)
        return false;
    page_guards_set_working(true);
    bool has_work = !waiting_launches_all_wait() || idle_ticks >= PATIENCE_WITH_NO_CALL;
    page_guards_set_working(false);
    page_guards_refresh();
    return has_work;
}

static void *watch_backlog(__attribute__((unused)) void *context) {
    is_our_thread = true;
    for (bool goes_on = true; goes_on;) {
        clock_sleep(TICK_MICROSECONDS);
        library_call_enter();
        goes_on = has_thread = first;
        bool has_work = goes_on && tick_finds_work();
        library_call_leave();
        if (!has_work)
            continue;
        context_enter("the backlog");
        backlog_advance();
        if (first && idle_ticks >= PATIENCE_WITH_NO_CALL)
            give_up_in_background();
        context_leave();
    }
    return NULL;
}

void backlog_add(const CudaStream *stream, Operation operation) {
    DeferredOperation *deferred = allocation_zeroed(1, sizeof *deferred);
    program_log_call_site();
    operation.arguments =
        memcpy(allocation_zeroed(1, operation.size), operation.arguments, operation.size);
    *deferred = (DeferredOperation){.stream = *stream,
                                    .operation = operation,
                                    .call = cuda_context.call,
                                    .ticket = stream->channel->deferred++};
    in_blocking_streams += stream->channel->is_blocking;
    idle_ticks = first ? idle_ticks : 0;
    *end = deferred;
    end = &deferred->next;
    if (!has_thread && !(has_thread = threads_start_in_background(watch_backlog)))
        allocation_fail();
}

static void sleep_for_a_tick(void) {
    RuntimeCall present = cuda_context.call;
    blocked_threads++;
    context_leave();
    clock_sleep(TICK_MICROSECONDS);
    context_enter(present.name);
    blocked_threads--;
    cuda_context.call = present;
}

/* CUDA forbids a host function to wait, and one that does would wait for itself here. */
void backlog_wait(BacklogGoal *is_reached, const void *context) {
    for (backlog_advance(); !is_in_operation && !is_reached(context); backlog_advance()) {
        bool may_be_released = backlog_program_has_threads() || running_operations ||
                               waiting_launches_may_be_released_from_outside();
        if (may_be_released && idle_ticks < PATIENCE_IN_A_CALL)
            sleep_for_a_tick();
        else if (!waiting_launches_go_live_if_several())
            give_up();
    }
}

bool backlog_query(BacklogGoal *is_reached, const void *context) {
    backlog_advance();
    if (!is_reached(context) && idle_ticks >= PATIENCE_IN_A_CALL)
        give_up();
    return is_reached(context);
}

void backlog_finish(void) {
    backlog_wait(backlog_is_past, NULL);
    while (has_thread && !first)
        sleep_for_a_tick();
}

void backlog_restart_in_child(void) {
    while (first)
        remove_operation(first);
    has_thread = false;
}

bool backlog_is_in_background(void) {
    return is_our_thread;
}

bool backlog_program_has_threads(void) {
    static const char *const starters[] = {"pthread_create", "thrd_create", "_M_start_thread",
                                           "GOMP_parallel", "__kmpc_fork_call"};
    static int imports = -1;
    for (size_t i = 0; i < COUNT(starters) && imports < 0; i++)
        imports = loaded_code_imports(starters[i]) ? 1 : -1;
    imports = MAX(imports, 0);
    return imports || context_caller_count() > 1;
}
