#include "cuda/driver/waiting_launches.h"

#include "cuda/driver/buffers.h"
#include "cuda/driver/mailbox.h"
#include "cuda/driver/messages.h"
#include "gpu/written.h"
#include "host/allocation.h"

#include <stdlib.h>

/* The oldest first. */
static WaitingLaunch *launches;
static int64_t runs;

static WaitingLaunch **link_to(const WaitingLaunch *waiting) {
    WaitingLaunch **link = &launches;
    while (*link != waiting)
        link = &(*link)->next;
    return link;
}

WaitingLaunch *waiting_launch_new(int64_t number) {
    WaitingLaunch *waiting = allocation_zeroed(1, sizeof *waiting);
    waiting->number = number;
    return *link_to(NULL) = waiting;
}

void waiting_launch_free(WaitingLaunch *waiting) {
    if (!waiting)
        return;
    *link_to(waiting) = waiting->next;
    poll_watch_clear(&waiting->polls);
    arena_free(&waiting->arena);
    free(waiting);
}

static bool is_due(const WaitingLaunch *waiting) {
    EACH (const PolledWord, word, waiting->polls.words)
        if (polled_word_read(word, &cuda_context.device->memory) != word->value)
            return true;
    return waiting->is_due || cuda_context.pending_error;
}

bool waiting_launch_takes_turn(WaitingLaunch *waiting) {
    if (!is_due(waiting))
        return false;
    waiting->is_due = false;
    runs++;
    return true;
}

/* A word that the kernel itself has written is watched for a change from its restored value. Any
 * other keeps its polled value, since a thread of the host may have changed it by now. */
void waiting_launch_undo(PollWatch *polls, const MemorySnapshot *before) {
    Memory *memory = &cuda_context.device->memory;
    uint64_t *undone = allocation_zeroed(polls->words.count, sizeof *undone);
    for (int i = 0; i < polls->words.count; i++)
        undone[i] = polled_word_read(&polls->words.items[i], memory);
    if (!memory_restore(memory, before))
        allocation_fail();
    for (int i = 0; i < polls->words.count; i++) {
        PolledWord *word = &polls->words.items[i];
        uint64_t restored = polled_word_read(word, memory);
        word->value = restored == undone[i] ? word->value : restored;
    }
    free(undone);
}

static FunctionalRun *start_live(ErrorContext *errors, const CudaFunction *function,
                                 const Launch *launch) {
    size_t bytes = launch->kernel->parameter_bytes;
    Launch *kept = NEW(errors->arena, Launch, 1);
    FunctionalJob *job = NEW(errors->arena, FunctionalJob, 1);
    *kept = *launch;
    kept->parameters =
        memcpy(arena_take_aligned(errors->arena, bytes + 1, 1), launch->parameters, bytes);
    *job = (FunctionalJob){.memory = &cuda_context.device->memory,
                           .code = &function->code,
                           .launch = kept,
                           .records_touches = true};
    return functional_start(errors, job);
}

/* Nothing is known of the order between a live kernel's accesses and those of others. So all count
 * as flags, which never race. */
static void note_touches(TouchedBytes touched) {
    EACH (ByteSpan, span, touched) {
        Allocation *allocation = buffer_allocation_at(span->address);
        span->how |= TOUCH_FLAG | (span->how & TOUCH_WRITES ? TOUCH_RELEASES : 0);
        if (allocation && (span->how & TOUCH_WRITES))
            written_mark(allocation, (int64_t)(span->address - allocation->address),
                         (int64_t)span->size);
    }
}

typedef struct {
    WaitingLaunch *waiting;
    LaunchJob *job;
} LiveTurn;

static void take_live_turn(ErrorContext *errors, void *context) {
    WaitingLaunch *waiting = ((LiveTurn *)context)->waiting;
    LaunchJob *job = ((LiveTurn *)context)->job;
    if (!waiting->run) {
        mailbox_open(job->function);
        waiting->run = start_live(errors, job->function, job->launch);
    }
    poll_watch_clear(&waiting->polls);
    FunctionalResult work =
        functional_resume(errors, waiting->run, waiting->is_given_up ? NULL : &waiting->polls);
    waiting->touched = touch_recorder_finish(work.touches);
    note_touches(waiting->touched);
    if (waiting->polls.waits)
        return;
    job->results = launch_untimed_results(errors->arena, job->launch, &work);
    if (work.state.outcome == OUTCOME_FINISHED && !job->function->has_run_live) {
        job->function->has_run_live = true;
        message_print("%s signals to others while it waits for them, so it is neither timed nor "
                      "checked for hazards",
                      job->launch->kernel->name);
    }
}

bool waiting_launch_resume(WaitingLaunch *waiting, LaunchJob *job, Error *error) {
    job->polls = &waiting->polls;
    job->touched = &waiting->touched;
    return error_try(&waiting->arena, error, take_live_turn,
                     &(LiveTurn){.waiting = waiting, .job = job});
}

void waiting_launch_mark_flags(const WaitingLaunch *waiting, TouchedBytes touched) {
    EACH (ByteSpan, span, touched)
        for (int i = 0; i < waiting->polls.words.count && (span->how & TOUCH_ATOMIC); i++)
            if (waiting->polls.words.items[i].address - span->address < span->size)
                span->how |= TOUCH_FLAG;
}

int64_t waiting_launches_run_count(void) {
    return runs;
}

bool waiting_launches_all_wait(void) {
    for (WaitingLaunch *waiting = launches; waiting; waiting = waiting->next)
        if (is_due(waiting))
            return false;
    return launches;
}

/* Registered memory may be shared with another process too. With no waiting launch, the backlog
 * waits for another process's event. */
bool waiting_launches_may_be_released_from_outside(void) {
    for (WaitingLaunch *waiting = launches; waiting; waiting = waiting->next)
        EACH (const PolledWord, word, waiting->polls.words) {
            const CudaBuffer *buffer = object_find(OBJECT_BUFFER, word->address);
            if (buffer && (buffer->sharing || buffer->kind == BUFFER_REGISTERED))
                return true;
        }
    return !launches;
}

bool waiting_launches_go_live(void) {
    bool has_any = false;
    for (WaitingLaunch *waiting = launches; waiting; waiting = waiting->next)
        if (waiting->polls.has_stored && !waiting->is_live)
            has_any = waiting->is_live = waiting->is_due = true;
    return has_any;
}

bool waiting_launches_go_live_if_several(void) {
    return launches && launches->next && waiting_launches_go_live();
}

bool waiting_launches_give_up_one(void) {
    if (launches)
        launches->is_given_up = launches->is_due = true;
    return launches;
}
