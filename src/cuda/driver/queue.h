/* The one queue of the device's commands, in simulated microseconds.
 *
 * Every launch, copy, set, migration and event passes through queue_submit after its work has been
 * done. There it gets its place in the order (cuda/queue/command_order.h) and is checked for races
 * (race_watch.h). The schedule (cuda/queue/schedule.h) gives it a start and an end, with which it
 * goes to the session's timeline.
 *
 * The queue has its own idea of the host's time, at which commands are submitted. That moves by the
 * cost of each call and wait, and by long stretches of the host's own work. Short stretches count
 * as nothing, so that events around a kernel give the same time on every run. */
#pragma once

#include "cuda/driver/context.h"
#include "cuda/driver/objects.h"
#include "cuda/queue/schedule.h"
#include "cuda/session/timeline.h"
#include "functional/touched_bytes.h"

enum { STREAM_NON_BLOCKING = 1, STREAM_GREATEST_PRIORITY = -5 };

struct CudaStream {
    DriverObject object;
    Channel *channel;
    int number; /* in the timeline and in messages */
    unsigned flags;
    int priority;
    int sync_policy;               /* only reported back; 0 until it is set */
    bool is_graph_branch;          /* the driver has made it to run a graph's nodes */
    bool is_of_kernel;             /* the driver has made it to run what kernels launch */
    struct WaitingLaunch *waiting; /* the launch that its present operation waits in, or null */
};

/* A marker, such as an event, leaves nearly all of this zero. */
typedef struct {
    /* Its kind, its name and what it moves. The name must last as long as the process. */
    TimelineEntry entry;
    CommandCost cost;
    double call_microseconds; /* that it takes of the host's time */
    TouchedBytes touched;     /* may be empty unless queue_needs_touches */
    const Kernel *kernel;     /* to whose source lines `touched` refers, or null */
    bool is_awaited;          /* the host waits for it within the same call */
    void (*on_end)(void *context, double time);
    void *context;
} Command;

/* The line on which a command's kernel touches the span, or null. */
INLINE const SourceLocation *command_source_line(const Kernel *kernel, const ByteSpan *span) {
    return kernel && span->source_line >= 0 ? &kernel->source_lines.items[span->source_line] : NULL;
}

Channel *queue_legacy_channel(void);
Channel *queue_new_channel(bool is_blocking);
/* Whether it can matter which bytes a command of this stream touches. */
bool queue_needs_touches(const CudaStream *stream);

CommandId queue_submit(const CudaStream *stream, const Command *command);
/* The stream's later commands follow all that the clock names. */
void queue_follow(const CudaStream *stream, const CommandClock *clock);
/* All that the stream's next command would follow. */
const CommandClock *queue_frontier(const CudaStream *stream);

/* The host waits, and so gets the kernels' printf output and learns of a fault. Each of these
 * returns the sticky error. */
CudaError queue_wait(const CommandClock *clock);
CudaError queue_wait_for_stream(const CudaStream *stream);
CudaError queue_wait_for_device(void);
/* Gives cudaErrorNotReady, or counts as a wait if the commands have ended. */
CudaError queue_query(const CommandClock *clock);
/* The answer to a query about work that has not ended. */
CudaError queue_not_ready(void);
/* The two halves of a wait: the host spends the time, and it may rely on the results. */
void queue_spend_until(const CommandClock *clock);
void queue_make_known(const CommandClock *clock);

/* The queue's idea of the host's time. */
double queue_host_time(void);
/* Takes in what the host has done since its last call. */
void queue_begin_call(void);
/* Lets all commands end, so that the timeline is whole. No wait of the host's is implied. */
void queue_drain(void);
