#include "cuda/driver/streams.h"

#include "cuda/driver/backlog.h"
#include "cuda/driver/capture.h"
#include "cuda/driver/messages.h"
#include "host/allocation.h"

#include <stdlib.h>

/* The values of cudaStreamLegacy and cudaStreamPerThread. */
enum { LEGACY_HANDLE = 1, PER_THREAD_HANDLE = 2 };
enum { EVENT_NO_TIMING = 2, ALL_EVENT_FLAGS = 7, EVENT_IS_EXTERNAL = 1 };

/* One cudaEventRecord. It outlives the event's next record, if a stream still has to wait for it.
 */
typedef struct {
    int holders;
    bool is_submitted;  /* its marker has left the backlog */
    CommandClock clock; /* of that marker */
    double time;        /* in simulated microseconds, once the marker has ended */
} EventRecord;

struct CudaEvent {
    DriverObject object;
    unsigned flags;
    EventRecord *record; /* the last, or null */
};

CudaStream stream_make(unsigned flags, int priority) {
    static int streams;
    return (CudaStream){.channel = queue_new_channel(!(flags & STREAM_NON_BLOCKING)),
                        .number = ++streams,
                        .flags = flags,
                        .priority = CLAMP(priority, STREAM_GREATEST_PRIORITY, 0)};
}

CudaStream *stream_find(CudaStream *handle) {
    static CudaStream legacy;
    static _Thread_local CudaStream per_thread;
    uint64_t address = handle                                     ? address_of(handle)
                       : cuda_context.call.has_per_thread_default ? PER_THREAD_HANDLE
                                                                  : LEGACY_HANDLE;
    legacy.channel = queue_legacy_channel();
    if (address == PER_THREAD_HANDLE && !per_thread.channel)
        per_thread = stream_make(0, 0);
    return address == LEGACY_HANDLE       ? &legacy
           : address == PER_THREAD_HANDLE ? &per_thread
                                          : object_find(OBJECT_STREAM, address);
}

CudaError stream_create(CudaStream **handle, unsigned flags, int priority) {
    if (!handle || flags > STREAM_NON_BLOCKING)
        return cudaErrorInvalidValue;
    CudaStream *stream = object_new(OBJECT_STREAM, sizeof *stream, 0, 0),
               made = stream_make(flags, priority);
    made.object = stream->object;
    *stream = made;
    return RETURN_THROUGH(handle, stream);
}

static CudaError check_stream_on_host(const CudaStream *stream) {
    return stream ? capture_forbid_stream(stream) : cudaErrorInvalidResourceHandle;
}

CudaError stream_synchronize(CudaStream *handle) {
    const CudaStream *stream = stream_find(handle);
    CudaError status = check_stream_on_host(stream);
    return status ? status : queue_wait_for_stream(stream);
}

CudaError stream_query(CudaStream *handle) {
    const CudaStream *stream = stream_find(handle);
    CudaError status = check_stream_on_host(stream);
    return status                                            ? status
           : backlog_query(backlog_is_past, stream->channel) ? queue_query(queue_frontier(stream))
                                                             : queue_not_ready();
}

/* The function may tell any thread that the stream has come so far, so it counts as a wait. But the
 * host spends no time on that. */
CudaError stream_run_host_function(CudaStream *stream, const void *arguments) {
    HostOperation host = *(const HostOperation *)arguments;
    CudaError fault = cuda_context.pending_error;
    RuntimeCall call = cuda_context.call;
    queue_submit(stream, &(Command){0});
    queue_make_known(queue_frontier(stream));
    context_leave();
    if (host.callback)
        host.callback(host.handle, fault, host.data);
    else if (!fault)
        host.function(host.data);
    context_enter(call.name);
    cuda_context.call = call;
    return cudaSuccess;
}

CudaError stream_add_host_function(HostOperation host) {
    if (!host.function && !host.callback)
        return cudaErrorInvalidValue;
    const CudaStream *stream = stream_find(host.handle);
    CudaError status = stream && host.callback ? capture_forbid_stream(stream) : cudaSuccess;
    return status
               ? status
               : operation_issue(host.handle, OPERATION(NODE_HOST, stream_run_host_function, host));
}

bool event_exists(const CudaEvent *handle) {
    return object_find(OBJECT_EVENT, address_of(handle));
}

CudaError event_create(CudaEvent **handle, unsigned flags) {
    if (!handle || flags > ALL_EVENT_FLAGS)
        return cudaErrorInvalidValue;
    CudaEvent *event = object_new(OBJECT_EVENT, sizeof *event, 0, 0);
    event->flags = flags;
    return RETURN_THROUGH(handle, event);
}

static EventRecord *hold_record(EventRecord *record) {
    if (record)
        record->holders++;
    return record;
}

static void release_record(EventRecord *record) {
    if (!record || --record->holders)
        return;
    command_clock_clear(&record->clock);
    free(record);
}

CudaError event_destroy(CudaEvent *handle) {
    if (event_exists(handle)) {
        release_record(handle->record);
        capture_forget_event(handle);
    }
    return object_destroy(OBJECT_EVENT, handle);
}

/* The caller holds the new record, and so does the event. */
static EventRecord *renew_record(CudaEvent *event) {
    capture_forget_event(event);
    release_record(event->record);
    event->record = hold_record(allocation_zeroed(1, sizeof *event->record));
    return hold_record(event->record);
}

static void note_time(void *context, double time) {
    EventRecord *record = context;
    record->time = time;
    release_record(record);
}

/* This and await_record take over the hold on the record that is their argument. */
static CudaError submit_record(CudaStream *stream, const void *arguments) {
    EventRecord *record = *(EventRecord *const *)arguments;
    queue_submit(stream, &(Command){.on_end = note_time, .context = hold_record(record)});
    command_clock_join(&record->clock, &stream->channel->clock);
    record->is_submitted = true;
    release_record(record);
    return cudaSuccess;
}

static bool is_submitted(const void *context) {
    const EventRecord *record = context;
    return !record || record->is_submitted;
}

static const CommandClock *clock_of(const EventRecord *record) {
    static const CommandClock empty;
    return record ? &record->clock : &empty;
}

static CudaError follow_record(const CudaStream *stream, const EventRecord *record) {
    if (!is_submitted(record) && !cuda_context.pending_error)
        return cudaErrorNotReady;
    queue_follow(stream, clock_of(record));
    queue_submit(stream, &(Command){0});
    return cudaSuccess;
}

static CudaError await_record(CudaStream *stream, const void *arguments) {
    EventRecord *record = *(EventRecord *const *)arguments;
    CudaError status = follow_record(stream, record);
    if (!status)
        release_record(record);
    return status;
}

CudaError event_run_record(CudaStream *stream, const void *arguments) {
    CudaEvent *event = *(CudaEvent *const *)arguments;
    return event_exists(event) ? submit_record(stream, &(EventRecord *){renew_record(event)})
                               : cudaErrorInvalidResourceHandle;
}

CudaError event_run_wait(CudaStream *stream, const void *arguments) {
    const CudaEvent *event = *(CudaEvent *const *)arguments;
    return event_exists(event) ? follow_record(stream, event->record)
                               : cudaErrorInvalidResourceHandle;
}

static CudaError check_use(const CudaEvent *event, const CudaStream *stream, unsigned flags) {
    return !stream || !event_exists(event) ? cudaErrorInvalidResourceHandle
           : flags > EVENT_IS_EXTERNAL     ? cudaErrorInvalidValue
                                           : cudaSuccess;
}

CudaError event_record(CudaEvent *event, CudaStream *handle, unsigned flags) {
    const CudaStream *stream = stream_find(handle);
    CudaError status = check_use(event, stream, flags);
    if (!status && capture_has_stream(stream))
        return flags
                   ? operation_issue(handle, OPERATION(NODE_EVENT_RECORD, event_run_record, event))
                   : capture_record_event(stream, event);
    if (status || (status = capture_forbid_stream(stream)))
        return status;
    EventRecord *record = renew_record(event);
    return operation_issue(handle, OPERATION(NODE_EVENT_RECORD, submit_record, record));
}

CudaError event_wait_in_stream(CudaEvent *event, CudaStream *handle, unsigned flags) {
    const CudaStream *stream = stream_find(handle);
    CudaError status = check_use(event, stream, flags);
    if (status)
        return status;
    if (!flags && capture_has_event(event))
        return capture_wait_for_event(stream, event);
    if (capture_has_stream(stream))
        return flags ? operation_issue(handle, OPERATION(NODE_EVENT_WAIT, event_run_wait, event))
               : event->record ? capture_refuse_outside_event(stream)
                               : cudaSuccess;
    if ((status = capture_forbid_stream(stream)))
        return status;
    EventRecord *record = hold_record(event->record);
    return operation_issue(handle, OPERATION(NODE_EVENT_WAIT, await_record, record));
}

static CudaError check_on_host(const CudaEvent *event) {
    return event_exists(event) ? capture_forbid_event(event) : cudaErrorInvalidResourceHandle;
}

CudaError event_synchronize(CudaEvent *event) {
    CudaError status = check_on_host(event);
    if (status)
        return status;
    EventRecord *record = hold_record(event->record);
    backlog_wait(is_submitted, record);
    status = queue_wait(clock_of(record));
    release_record(record);
    return status;
}

CudaError event_query(CudaEvent *event) {
    CudaError status = check_on_host(event);
    return status                                       ? status
           : backlog_query(is_submitted, event->record) ? queue_query(clock_of(event->record))
                                                        : queue_not_ready();
}

static bool has_time(const CudaEvent *event) {
    return event_exists(event) && event->record && !(event->flags & EVENT_NO_TIMING);
}

CudaError event_elapsed_time(float *milliseconds, CudaEvent *start, CudaEvent *end) {
    if (!has_time(start) || !has_time(end))
        return message_refuse(cudaErrorInvalidResourceHandle,
                              "both events must have been recorded, with timing on");
    CudaError status = event_query(end);
    status = status ? status : event_query(start);
    if (status == cudaErrorNotReady)
        return message_refuse(
            status, "the GPU has not come to both events yet; call cudaEventSynchronize first");
    return status ? status
                  : RETURN_THROUGH(milliseconds,
                                   (float)((end->record->time - start->record->time) / 1000));
}
