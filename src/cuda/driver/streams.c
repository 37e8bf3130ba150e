#include "cuda/driver/streams.h"

#include "cuda/driver/messages.h"
#include "cuda/driver/printf_buffer.h"
#include "cuda/driver/queue.h"

/* The values of cudaStreamLegacy and cudaStreamPerThread. */
enum { LEGACY_HANDLE = 1, PER_THREAD_HANDLE = 2 };
enum { EVENT_NO_TIMING = 2, ALL_EVENT_FLAGS = 7 };

struct CudaEvent {
    DriverObject object;
    double time; /* in simulated microseconds, at which its stream reached it */
    unsigned flags;
    bool is_recorded;
};

static CudaStream legacy = {.id = LEGACY_HANDLE};
static _Thread_local CudaStream per_thread = {.id = PER_THREAD_HANDLE};

CudaStream *stream_find(CudaStream *handle) {
    return address_of(handle) <= LEGACY_HANDLE ? &legacy
           : address_of(handle) == PER_THREAD_HANDLE
               ? &per_thread
               : object_find(OBJECT_STREAM, address_of(handle));
}

CudaError stream_create(CudaStream **handle, unsigned flags, int priority) {
    static uint64_t last_id = PER_THREAD_HANDLE;
    if (!handle || flags > STREAM_NON_BLOCKING)
        return cudaErrorInvalidValue;
    CudaStream *stream = *handle = object_new(OBJECT_STREAM, sizeof *stream, 0, 0);
    *stream = (CudaStream){.object = stream->object,
                           .flags = flags,
                           .priority = CLAMP(priority, STREAM_GREATEST_PRIORITY, 0),
                           .id = ++last_id};
    return cudaSuccess;
}

CudaError stream_reach_host_function(CudaStream *handle, bool has_function, CudaError *fault) {
    printf_buffer_flush();
    *fault = cuda_context.pending_error;
    return !stream_find(handle) ? cudaErrorInvalidResourceHandle
           : has_function       ? cudaSuccess
                                : cudaErrorInvalidValue;
}

static CudaEvent *event_find(CudaEvent *handle) {
    return object_find(OBJECT_EVENT, address_of(handle));
}

CudaError event_create(CudaEvent **handle, unsigned flags) {
    if (!handle || flags > ALL_EVENT_FLAGS)
        return cudaErrorInvalidValue;
    *handle = object_new(OBJECT_EVENT, sizeof **handle, 0, 0);
    (*handle)->flags = flags;
    return cudaSuccess;
}

CudaError event_record(CudaEvent *event, CudaStream *stream) {
    if (!stream_find(stream) || !event_find(event))
        return cudaErrorInvalidResourceHandle;
    event->time = queue_submit(stream_find(stream), (StreamCommand){.kind = STREAM_MARKER});
    event->is_recorded = true;
    return cudaSuccess;
}

CudaError event_wait_in_stream(CudaEvent *event, CudaStream *stream) {
    if (!stream_find(stream) || !event_find(event))
        return cudaErrorInvalidResourceHandle;
    queue_submit(stream_find(stream),
                 (StreamCommand){.kind = STREAM_MARKER, .not_before = event->time});
    return cudaSuccess;
}

CudaError event_wait_on_host(CudaEvent *event) {
    return event_find(event) ? queue_wait_until(event->time) : cudaErrorInvalidResourceHandle;
}

static bool has_time(CudaEvent *event) {
    return event_find(event) && event->is_recorded && !(event->flags & EVENT_NO_TIMING);
}

CudaError event_elapsed_time(float *milliseconds, CudaEvent *start, CudaEvent *end) {
    return has_time(start) && has_time(end)
               ? RETURN_THROUGH(milliseconds, (float)((end->time - start->time) / 1000))
               : message_refuse(cudaErrorInvalidResourceHandle,
                                "both events must have been recorded, with timing on");
}
