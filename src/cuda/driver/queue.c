#include "cuda/driver/queue.h"

#include "cuda/driver/backlog.h"
#include "cuda/driver/host_clock.h"
#include "cuda/driver/link.h"
#include "cuda/driver/managed_memory.h"
#include "cuda/driver/printf_buffer.h"
#include "cuda/driver/program_log.h"
#include "cuda/driver/race_watch.h"
#include "host/allocation.h"

#include <math.h>
#include <stdlib.h>

/* In microseconds: the shortest stretch of the host's work that counts, and what a query takes. */
enum { LONG_STRETCH = 1000, QUERY_COST = 1 };

typedef struct {
    ScheduledCommand scheduled;
    TimelineEntry entry;
    void (*on_end)(void *context, double time);
    void *context;
} QueuedCommand;

static void end_command(ScheduledCommand *scheduled);

static CommandOrder order;
static int64_t submitted;
static Schedule schedule = {.on_end = end_command};
static struct {
    double time;
    double uncounted; /* the short stretches since the last command, query or wait */
    bool is_polling;  /* the last of those was a query that failed */
} host;
static bool has_non_blocking_stream, has_ended_launch;

static void end_command(ScheduledCommand *scheduled) {
    QueuedCommand *command = (QueuedCommand *)scheduled;
    TimelineEntry *entry = &command->entry;
    entry->ready = scheduled->ready;
    entry->overhead = scheduled->cost.overhead;
    entry->full_load = scheduled->cost.microseconds * MAX(scheduled->cost.uses[THROUGHPUT_DRAM],
                                                          scheduled->cost.uses[THROUGHPUT_SMS]);
    entry->start = scheduled->start;
    entry->microseconds = scheduled->end - scheduled->start;
    if (entry->kind)
        program_log_add_entry(*entry);
    has_ended_launch |= entry->kind == TIMELINE_LAUNCH;
    if (command->on_end)
        command->on_end(command->context, scheduled->end);
    free(command);
}

Channel *queue_legacy_channel(void) {
    return &order.legacy;
}

Channel *queue_new_channel(bool is_blocking) {
    Channel *channel = NEW(&cuda_context.arena, Channel, 1);
    *channel = command_order_new_channel(&order, is_blocking);
    has_non_blocking_stream |= !is_blocking;
    return channel;
}

/* Only a non-blocking stream can race with the legacy one, but it may be made after the command. So
 * this looks at whether the program has any call that can make one. */
static bool may_have_non_blocking_stream(void) {
    static int imports = -1;
    if (imports < 0)
        imports = loaded_code_imports("cudaStreamCreateWith");
    return imports || has_non_blocking_stream;
}

bool queue_needs_touches(const CudaStream *stream) {
    return page_guards_have_buffers() ||
           (!cuda_context.session.control->settings.skips_hazards &&
            (stream->channel != &order.legacy || may_have_non_blocking_stream()));
}

static void spend(double microseconds) {
    host.time += microseconds;
    host_clock_advance(microseconds);
}

static void catch_up(void) {
    schedule.has_one_copy_engine = link_engine_count() == 1;
    schedule_run_until(&schedule, host.time);
}

CommandId queue_submit(const CudaStream *stream, const Command *command) {
    catch_up();
    QueuedCommand *queued = allocation_zeroed(1, sizeof *queued);
    CommandId id = command_order_append(&order, stream->channel);
    *queued = (QueuedCommand){.scheduled = {.id = id, .cost = command->cost},
                              .entry = command->entry,
                              .on_end = command->on_end,
                              .context = command->context};
    queued->entry.stream = stream->number;
    queued->entry.sequence = ++submitted;
    if (command->entry.kind && program_log_wants_sites())
        queued->entry.site = program_log_call_site();
    race_watch_add(stream, id, command);
    schedule_add(&schedule, &queued->scheduled);
    spend(stream->is_graph_branch || stream->is_of_kernel ? 0 : command->call_microseconds);
    host.uncounted = 0;
    host.is_polling = false;
    cuda_context.has_submitted |= command->touched.count && !command->is_awaited;
    return id;
}

void queue_follow(const CudaStream *stream, const CommandClock *clock) {
    command_clock_join(&stream->channel->clock, clock);
}

const CommandClock *queue_frontier(const CudaStream *stream) {
    return command_order_frontier(&order, stream->channel);
}

static void add_host_entry(TimelineEntry entry) {
    entry.is_on_host = true;
    entry.ready = entry.start = host.time;
    /* Only a trace shows waits, and a loop of small copies has a great many. */
    if (timeline_is_command(&entry) || program_log_wants_sites())
        program_log_add_entry(entry);
    host.time += entry.microseconds;
}

/* The program's clocks have already run through the host's short stretches since the last command,
 * while the GPU was at work. So they get only the rest of the wait. */
void queue_spend_until(const CommandClock *clock) {
    catch_up();
    if (schedule_has_finished(clock))
        return;
    schedule_finish(&schedule, clock);
    double wait = schedule.now - host.time + microseconds_of(cuda_context.gpu.link.wait_ns);
    host_clock_advance(fmax(wait - host.uncounted, 0));
    host.uncounted = 0;
    add_host_entry(
        (TimelineEntry){.kind = TIMELINE_WAIT,
                        .name = cuda_context.call.name,
                        .microseconds = wait,
                        .site = program_log_wants_sites() ? program_log_call_site() : 0});
}

void queue_make_known(const CommandClock *clock) {
    race_watch_retire(clock);
    printf_buffer_flush();
}

CudaError queue_wait(const CommandClock *clock) {
    queue_spend_until(clock);
    queue_make_known(clock);
    host.is_polling = false;
    /* If the program crashes, its launches are then in the timeline. Others wait in the buffer. */
    if (has_ended_launch)
        program_log_flush();
    has_ended_launch = false;
    return cuda_context.sticky_error = cuda_context.pending_error;
}

CudaError queue_wait_for_stream(const CudaStream *stream) {
    CudaStream kept = *stream; /* another thread may destroy the stream meanwhile */
    backlog_wait(backlog_is_past, kept.channel);
    return queue_wait(queue_frontier(&kept));
}

CudaError queue_wait_for_device(void) {
    backlog_wait(backlog_is_past, NULL);
    return queue_wait(&order.all);
}

/* In a loop of queries even short stretches count, or one with short sleeps would hardly move. */
CudaError queue_query(const CommandClock *clock) {
    if (host.is_polling) {
        host.time += host.uncounted;
        host.uncounted = 0;
    }
    catch_up();
    return schedule_has_finished(clock) ? queue_wait(clock) : queue_not_ready();
}

CudaError queue_not_ready(void) {
    spend(QUERY_COST);
    host.is_polling = true;
    return cudaErrorNotReady;
}

double queue_host_time(void) {
    return host.time;
}

void queue_begin_call(void) {
    double work = host_clock_take_work();
    *(work < LONG_STRETCH ? &host.uncounted : &host.time) += work;
    TimelineEntry migration = managed_memory_take_host_faults();
    if (migration.bytes)
        add_host_entry(migration);
}

void queue_drain(void) {
    schedule_finish(&schedule, &order.all);
}
