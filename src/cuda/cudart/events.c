/* An event is a simulated time that a stream has reached. */
#include "cuda/driver/streams.h"

enum { EVENT_NO_TIMING = 2, ALL_EVENT_FLAGS = 7 };

struct Event {
    Object object;
    double time;
    unsigned flags;
    bool is_recorded;
};

static Event *event_of(Event *handle) {
    return object_find(OBJECT_EVENT, address_of(handle));
}

static Status wait_in_stream(Stream *stream, const Event *event) {
    if (!stream || !event)
        return cudaErrorInvalidResourceHandle;
    stream_wait_until(stream, event->time);
    return cudaSuccess;
}

Status cudaStreamWaitEvent(Stream *stream, Event *event, unsigned flags) {
    return CALL(flags ? unsupported("with flags")
                      : wait_in_stream(stream_of(stream), event_of(event)));
}
ALSO(cudaStreamWaitEvent, ptsz);

static Status create_event(Event **handle, unsigned flags) {
    if (!handle || flags > ALL_EVENT_FLAGS)
        return cudaErrorInvalidValue;
    *handle = object_new(OBJECT_EVENT, sizeof **handle, 0, 0);
    (*handle)->flags = flags;
    return cudaSuccess;
}

Status cudaEventCreate(Event **event) {
    return CALL(create_event(event, 0));
}

Status cudaEventCreateWithFlags(Event **event, unsigned flags) {
    return CALL(create_event(event, flags));
}

Status cudaEventDestroy(Event *event) {
    return CALL(object_destroy(OBJECT_EVENT, event));
}

static Status record(Event *event, Stream *stream) {
    if (!stream || !event)
        return cudaErrorInvalidResourceHandle;
    event->time = stream_wait_until(stream, 0);
    event->is_recorded = true;
    return cudaSuccess;
}

Status cudaEventRecord(Event *event, Stream *stream) {
    return CALL(record(event_of(event), stream_of(stream)));
}
ALSO(cudaEventRecord, ptsz);

Status cudaEventRecordWithFlags(Event *event, Stream *stream, unsigned flags) {
    return CALL(flags ? unsupported("with flags") : record(event_of(event), stream_of(stream)));
}
ALSO(cudaEventRecordWithFlags, ptsz);

Status cudaEventSynchronize(Event *event) {
    return CALL(event_of(event) ? wait_until(event->time) : cudaErrorInvalidResourceHandle);
}

Status cudaEventQuery(Event *event) {
    return CALL(event_of(event) ? wait_until(event->time) : cudaErrorInvalidResourceHandle);
}

static bool has_time(const Event *event) {
    return event && event->is_recorded && !(event->flags & EVENT_NO_TIMING);
}

Status cudaEventElapsedTime(float *milliseconds, Event *start, Event *end) {
    return CALL(has_time(event_of(start)) && has_time(event_of(end))
                    ? GIVE(milliseconds, (float)((end->time - start->time) / 1000))
                    : refuse(cudaErrorInvalidResourceHandle,
                             "both events must have been recorded, with timing on"));
}
