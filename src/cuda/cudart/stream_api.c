/* An event is a simulated time that a stream has reached. */
#include "cuda/driver/streams.h"

enum { EVENT_NO_TIMING = 2, ALL_EVENT_FLAGS = 7 };

struct CudaEvent {
    DriverObject object;
    double time;
    unsigned flags;
    bool is_recorded;
};

static CudaEvent *event_of(CudaEvent *handle) {
    return object_find(OBJECT_EVENT, address_of(handle));
}

static CudaError wait_in_stream(CudaStream *stream, const CudaEvent *event) {
    if (!stream || !event)
        return cudaErrorInvalidResourceHandle;
    stream_wait_until(stream, event->time);
    return cudaSuccess;
}

CudaError cudaStreamWaitEvent(CudaStream *stream, CudaEvent *event, unsigned flags) {
    return CALL(flags ? message_unsupported("with flags")
                      : wait_in_stream(stream_find(stream), event_of(event)));
}
ALIAS(cudaStreamWaitEvent, ptsz);

static CudaError create_event(CudaEvent **handle, unsigned flags) {
    if (!handle || flags > ALL_EVENT_FLAGS)
        return cudaErrorInvalidValue;
    *handle = object_new(OBJECT_EVENT, sizeof **handle, 0, 0);
    (*handle)->flags = flags;
    return cudaSuccess;
}

CudaError cudaEventCreate(CudaEvent **event) {
    return CALL(create_event(event, 0));
}

CudaError cudaEventCreateWithFlags(CudaEvent **event, unsigned flags) {
    return CALL(create_event(event, flags));
}

CudaError cudaEventDestroy(CudaEvent *event) {
    return CALL(object_destroy(OBJECT_EVENT, event));
}

static CudaError record(CudaEvent *event, CudaStream *stream) {
    if (!stream || !event)
        return cudaErrorInvalidResourceHandle;
    event->time = stream_wait_until(stream, 0);
    event->is_recorded = true;
    return cudaSuccess;
}

CudaError cudaEventRecord(CudaEvent *event, CudaStream *stream) {
    return CALL(record(event_of(event), stream_find(stream)));
}
ALIAS(cudaEventRecord, ptsz);

CudaError cudaEventRecordWithFlags(CudaEvent *event, CudaStream *stream, unsigned flags) {
    return CALL(flags ? message_unsupported("with flags")
                      : record(event_of(event), stream_find(stream)));
}
ALIAS(cudaEventRecordWithFlags, ptsz);

CudaError cudaEventSynchronize(CudaEvent *event) {
    return CALL(event_of(event) ? queue_wait_until(event->time) : cudaErrorInvalidResourceHandle);
}

CudaError cudaEventQuery(CudaEvent *event) {
    return CALL(event_of(event) ? queue_wait_until(event->time) : cudaErrorInvalidResourceHandle);
}

static bool has_time(const CudaEvent *event) {
    return event && event->is_recorded && !(event->flags & EVENT_NO_TIMING);
}

CudaError cudaEventElapsedTime(float *milliseconds, CudaEvent *start, CudaEvent *end) {
    return CALL(has_time(event_of(start)) && has_time(event_of(end))
                    ? RETURN_THROUGH(milliseconds, (float)((end->time - start->time) / 1000))
                    : message_refuse(cudaErrorInvalidResourceHandle,
                                     "both events must have been recorded, with timing on"));
}
