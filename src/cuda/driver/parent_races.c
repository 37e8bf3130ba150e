#include "cuda/driver/parent_races.h"

#include "cuda/driver/mailbox.h"
#include "cuda/driver/program_log.h"
#include "cuda/driver/race_watch.h"
#include "host/allocation.h"

#include <stdlib.h>

/* A longer parent is checked only so far. */
enum { MOST_LOGGED_SPANS = 1 << 20 };

typedef struct {
    int64_t sequence; /* from 1, in the order of the functional engine */
    int64_t block;
    int64_t barriers; /* that the block has passed */
    int warp;
} ParentMoment;

typedef struct ParentAccess {
    struct ParentAccess *next; /* in its page */
    ByteSpan span;
    ParentMoment moment;
} ParentAccess;

struct ParentLog {
    Arena arena;
    const Kernel *kernel;
    const Allocation *mailbox;
    IntMap pages;    /* the latest ParentAccess of each */
    IntMap calls;    /* the ParentMoment of each, by its index in the mailbox */
    IntMap barriers; /* the count of each block */
    int64_t sequence, spans;
    bool has_handshakes;
};

static void note_barrier(void *context, const BarrierEvent *event) {
    ParentLog *log = context;
    int64_t *count = int_map_get(&log->barriers, event->block);
    if (!count)
        count = int_map_set(&log->barriers, event->block, NEW(&log->arena, int64_t, 1));
    *count += event->kind == BARRIER_RELEASE;
}

/* The last thing that a call does is to store its stream. */
static void note_calls(ParentLog *log, const Access *access, ParentMoment moment) {
    uint64_t first =
        log->mailbox->address + offsetof(Mailbox, calls) + offsetof(DeviceCall, stream);
    EACH_BIT (lane, access->stores ? access->lanes : 0) {
        uint64_t offset = access->address[lane] - first;
        if (access->address[lane] >= first && offset % sizeof(DeviceCall) == 0)
            *(ParentMoment *)int_map_set(&log->calls, offset / sizeof(DeviceCall),
                                         NEW(&log->arena, ParentMoment, 1)) = moment;
    }
}

static void add_span(ParentLog *log, ByteSpan span, ParentMoment moment) {
    uint64_t page = span.address / TOUCH_PAGE_BYTES;
    ParentAccess *last = int_map_get(&log->pages, page);
    if (last && last->moment.sequence == moment.sequence &&
        span.address - last->span.address <= last->span.size) {
        last->span.size = MAX(last->span.size, byte_span_end(&span) - last->span.address);
    } else if (log->spans++ < MOST_LOGGED_SPANS) {
        ParentAccess *added = int_map_set(&log->pages, page, NEW(&log->arena, ParentAccess, 1));
        *added = (ParentAccess){.next = last, .span = span, .moment = moment};
    }
}

static void note_access(void *context, const AccessEvent *event) {
    ParentLog *log = context;
    const Access *access = event->access;
    const Instruction *instruction = &log->kernel->code.items[event->pc];
    const int64_t *barriers = int_map_get(&log->barriers, event->block);
    ParentMoment moment = {.sequence = ++log->sequence,
                           .block = event->block,
                           .barriers = barriers ? *barriers : 0,
                           .warp = event->warp};
    bool is_global = access->space == SPACE_GLOBAL, is_atomic = access->loads && access->stores;
    if (is_global && allocation_holds(log->mailbox, access->lowest)) {
        note_calls(log, access, moment);
        return;
    }
    if (instruction->modifiers.order || is_atomic) {
        log->has_handshakes |= !is_global || !mailbox_counts_handles_at(access->lowest);
        return;
    }
    EACH_BIT (lane, is_global ? access->lanes : 0)
        add_span(log,
                 (ByteSpan){.address = access->address[lane],
                            .size = access->bytes,
                            .how = access->stores ? TOUCH_WRITES : TOUCH_READS,
                            .source_line = instruction->source_line},
                 moment);
}

static void run_observed(ErrorContext *errors, void *job) {
    functional_run(errors, job);
}

ParentLog *parent_log_record(const CudaFunction *function, const Launch *launch,
                             const MemorySnapshot *before) {
    const Allocation *mailbox = mailbox_with_calls();
    if (!mailbox)
        return NULL;
    ParentLog *log = allocation_zeroed(1, sizeof *log);
    *log = (ParentLog){.arena = allocation_arena(),
                       .kernel = launch->kernel,
                       .mailbox = mailbox,
                       .pages.arena = &log->arena,
                       .calls.arena = &log->arena,
                       .barriers.arena = &log->arena};
    Memory *memory = &cuda_context.device->memory;
    Observer observer = {.context = log, .access = note_access, .barrier = note_barrier};
    FunctionalJob job = {
        .memory = memory, .code = &function->code, .launch = launch, .observers = &observer};
    MemorySnapshot *after = memory_snapshot(memory);
    Arena arena = {0};
    Error error;
    if (!after || !memory_restore(memory, before) ||
        !error_try(&arena, &error, run_observed, &job) || !memory_restore(memory, after))
        allocation_fail();
    memory_snapshot_free(memory, after);
    arena_free(&arena);
    return log;
}

void parent_log_free(ParentLog *log) {
    if (log)
        arena_free(&log->arena);
    free(log);
}

/* Null if the access comes before the call, or else how to make it so. */
static const char *cure_for(const ParentLog *log, ParentMoment access, ParentMoment call) {
    if (access.sequence > call.sequence && access.block == call.block)
        return "A child may run at any time after its launch. Do this before the launch, or launch "
               "the child in cudaStreamTailLaunch, where it waits for its parent's end.";
    if (log->has_handshakes && access.sequence < call.sequence)
        return NULL;
    if (access.block != call.block)
        return "The access and the launch are in different blocks. Launch the child in "
               "cudaStreamTailLaunch, where it waits for its parent's end.";
    return access.warp != call.warp && access.barriers == call.barriers
               ? "Call __syncthreads() between the access and the launch."
               : NULL;
}

/* Returns whether it has found a race. */
static bool check_page(const ParentLog *log, ParentMoment call, const Command *command,
                       const ByteSpan *span, uint64_t page) {
    for (const ParentAccess *access = int_map_get(&log->pages, page); access;
         access = access->next) {
        const char *cure = (access->span.how | span->how) & TOUCH_WRITES
                               ? cure_for(log, access->moment, call)
                               : NULL;
        uint64_t address = cure ? byte_span_first_common(&access->span, span) : 0;
        if (!address)
            continue;
        CallSite site = program_log_call_site();
        program_log_add_finding(&(ProgramFinding){
            .kind = HAZARD_RACE,
            .message = phrase("%s %s, which its parent %.100s %s, and nothing orders the two. %s",
                              race_watch_command_name(&command->entry).text,
                              race_watch_access_name(span->how, address).text, log->kernel->name,
                              access->span.how & TOUCH_WRITES ? "writes" : "reads", cure),
            .sides = {
                {.site = site, .kernel_line = command_source_line(log->kernel, &access->span)},
                {.site = site, .kernel_line = command_source_line(command->kernel, span)}}});
        return true;
    }
    return false;
}

void parent_log_check(const ParentLog *log, int call, const Command *command) {
    const ParentMoment *moment = int_map_get(&log->calls, call);
    EACH (const ByteSpan, span, command->touched)
        EACH_UNIT (page, span, TOUCH_PAGE_BYTES)
            if (moment && !(span->how & TOUCH_FLAG) &&
                check_page(log, *moment, command, span, page))
                return;
}
