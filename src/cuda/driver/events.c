#include "cuda/driver/events.h"

#include "cuda/driver/backlog.h"
#include "cuda/driver/capture.h"
#include "cuda/driver/messages.h"
#include "cuda/driver/streams.h"
#include "host/allocation.h"

#include <stdlib.h>

enum { EVENT_NO_TIMING = 2, EVENT_INTERPROCESS = 4, ALL_EVENT_FLAGS = 7, EVENT_IS_EXTERNAL = 1 };

/* One cudaEventRecord. It outlives the event's next record, if a stream still has to wait for it.
 */
typedef struct {
    int holders;
    bool is_submitted;   /* its marker has left the backlog */
    CommandClock clock;  /* of that marker */
    double time;         /* in simulated microseconds, once the marker has ended */
    SharedEvent *shared; /* null unless other processes can have the event */
    int64_t number;      /* among the shared event's records */
    bool is_foreign;     /* another process has made it */
} EventRecord;

struct CudaEvent {
    DriverObject object;
    unsigned flags;
    EventRecord *record; /* the last that this process knows of, or null */
    SharedEvent *shared;
};

bool event_exists(const CudaEvent *handle) {
    return object_find(OBJECT_EVENT, address_of(handle));
}

CudaError event_create(CudaEvent **handle, unsigned flags) {
    if (!handle || flags > ALL_EVENT_FLAGS)
        return cudaErrorInvalidValue;
    if ((flags & EVENT_INTERPROCESS) && !(flags & EVENT_NO_TIMING))
        return message_refuse(cudaErrorInvalidValue,
                              "cudaEventInterprocess needs cudaEventDisableTiming");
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

static EventRecord *set_record(CudaEvent *event, EventRecord record) {
    release_record(event->record);
    event->record = memcpy(allocation_zeroed(1, sizeof record), &record, sizeof record);
    return hold_record(event->record);
}

/* The caller holds the new record, and so does the event. */
static EventRecord *renew_record(CudaEvent *event) {
    SharedEvent *shared = event->shared;
    capture_forget_event(event);
    return hold_record(set_record(
        event, (EventRecord){.shared = shared, .number = shared ? ++shared->recorded : 0}));
}

/* Over all processes; null if there is none. */
static EventRecord *last_record(CudaEvent *event) {
    int64_t number = event->shared ? event->shared->recorded : 0;
    if (number > (event->record ? event->record->number : 0))
        set_record(event,
                   (EventRecord){.shared = event->shared, .number = number, .is_foreign = true});
    return event->record;
}

CudaError event_export(CudaIpcHandle *handle, CudaEvent *event) {
    if (!event_exists(event) || !(event->flags & EVENT_INTERPROCESS))
        return message_refuse(cudaErrorInvalidResourceHandle,
                              "the event must be made with cudaEventInterprocess");
    if (event->shared)
        return RETURN_THROUGH(handle, event->shared->handle);
    CudaError status = ipc_create_event(&event->shared);
    if (!status && event->record && !event->record->is_submitted) {
        event->record->shared = event->shared;
        event->record->number = ++event->shared->recorded;
    }
    return status ? status : event_export(handle, event);
}

CudaError event_open(CudaEvent **event, CudaIpcHandle handle) {
    SharedEvent *shared = NULL;
    CudaError status = event ? ipc_open_event(&shared, handle) : cudaErrorInvalidValue;
    if (!status && !(status = event_create(event, EVENT_NO_TIMING | EVENT_INTERPROCESS)))
        (*event)->shared = shared;
    return status;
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
    for (int64_t seen = 0; record->shared && seen < record->number;)
        if (atomic_compare_exchange_weak(&record->shared->submitted, &seen, record->number))
            break;
    release_record(record);
    return cudaSuccess;
}

static bool is_submitted(const void *context) {
    const EventRecord *record = context;
    return !record || record->is_submitted ||
           (record->is_foreign &&
            (record->shared->submitted >= record->number || cuda_context.pending_error));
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
    CudaEvent *event = *(CudaEvent *const *)arguments;
    return event_exists(event) ? follow_record(stream, last_record(event))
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
    EventRecord *record = hold_record(last_record(event));
    return operation_issue(handle, OPERATION(NODE_EVENT_WAIT, await_record, record));
}

static CudaError check_on_host(const CudaEvent *event) {
    return event_exists(event) ? capture_forbid_event(event) : cudaErrorInvalidResourceHandle;
}

CudaError event_synchronize(CudaEvent *event) {
    CudaError status = check_on_host(event);
    if (status)
        return status;
    EventRecord *record = hold_record(last_record(event));
    backlog_wait(is_submitted, record);
    status = queue_wait(clock_of(record));
    release_record(record);
    return status;
}

CudaError event_query(CudaEvent *event) {
    CudaError status = check_on_host(event);
    return status                                            ? status
           : backlog_query(is_submitted, last_record(event)) ? queue_query(clock_of(event->record))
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
