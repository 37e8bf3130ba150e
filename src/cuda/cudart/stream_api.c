/* The runtime API's streams, events and host functions. */
#include "cuda/cudart/entry_point.h"
#include "cuda/driver/queue.h"

/* As RETURN_THROUGH, for a value that needs `stream` to be turned from a handle into its stream. */
#define RETURN_FROM_STREAM(pointer, value)                                                         \
    ((stream = stream_find(stream)) ? RETURN_THROUGH(pointer, value)                               \
                                    : cudaErrorInvalidResourceHandle)

CUDA_API CudaError cudaDeviceSynchronize(void) {
    return CALL(queue_wait_for_device());
}

CUDA_API CudaError cudaDeviceGetStreamPriorityRange(int *least, int *greatest) {
    if (least)
        *least = 0;
    if (greatest)
        *greatest = STREAM_GREATEST_PRIORITY;
    return CALL(cudaSuccess);
}

CUDA_API CudaError cudaStreamCreate(CudaStream **stream) {
    return CALL(stream_create(stream, 0, 0));
}

CUDA_API CudaError cudaStreamCreateWithFlags(CudaStream **stream, unsigned flags) {
    return CALL(stream_create(stream, flags, 0));
}

CUDA_API CudaError cudaStreamCreateWithPriority(CudaStream **stream, unsigned flags, int priority) {
    return CALL(stream_create(stream, flags, priority));
}

CUDA_API CudaError cudaStreamDestroy(CudaStream *stream) {
    return CALL(object_destroy(OBJECT_STREAM, stream));
}

CUDA_API CudaError cudaStreamSynchronize(CudaStream *stream) {
    return CALL(queue_wait_for_stream(stream_find(stream)));
}
ALIAS(cudaStreamSynchronize, ptsz);

/* The work is already done, so a query always succeeds, and counts as a wait. */
CUDA_API CudaError cudaStreamQuery(CudaStream *stream) {
    return CALL(queue_wait_for_stream(stream_find(stream)));
}
ALIAS(cudaStreamQuery, ptsz);

CUDA_API CudaError cudaStreamGetFlags(CudaStream *stream, unsigned *flags) {
    return CALL(RETURN_FROM_STREAM(flags, stream->flags));
}
ALIAS(cudaStreamGetFlags, ptsz);

CUDA_API CudaError cudaStreamGetPriority(CudaStream *stream, int *priority) {
    return CALL(RETURN_FROM_STREAM(priority, stream->priority));
}
ALIAS(cudaStreamGetPriority, ptsz);

CUDA_API CudaError cudaStreamGetId(CudaStream *stream, unsigned long long *id) {
    return CALL(RETURN_FROM_STREAM(id, stream->id));
}
ALIAS(cudaStreamGetId, ptsz);

CUDA_API CudaError cudaStreamGetDevice(CudaStream *stream, int *device) {
    return CALL(stream_find(stream) ? RETURN_THROUGH(device, 0) : cudaErrorInvalidResourceHandle);
}
ALIAS(cudaStreamGetDevice, ptsz);

/* Graphs are not supported, so no stream is ever capturing. */
CUDA_API CudaError cudaStreamIsCapturing(CudaStream *stream, int *state) {
    return CALL(stream_find(stream) ? RETURN_THROUGH(state, 0) : cudaErrorInvalidResourceHandle);
}
ALIAS(cudaStreamIsCapturing, ptsz);

CUDA_API CudaError cudaStreamAddCallback(CudaStream *stream,
                                         void (*call)(CudaStream *, CudaError, void *), void *data,
                                         unsigned flags) {
    CudaError fault = cudaSuccess,
              status = CALL(stream_reach_host_function(stream, call && !flags, &fault));
    if (!status && call)
        call(stream, fault, data);
    return status;
}
ALIAS(cudaStreamAddCallback, ptsz);

CUDA_API CudaError cudaLaunchHostFunc(CudaStream *stream, void (*call)(void *), void *data) {
    CudaError fault = cudaSuccess, status = CALL(stream_reach_host_function(stream, call, &fault));
    if (!status && !fault && call)
        call(data);
    return status;
}
ALIAS(cudaLaunchHostFunc, ptsz);

CUDA_API CudaError cudaStreamWaitEvent(CudaStream *stream, CudaEvent *event, unsigned flags) {
    return CALL(flags ? message_unsupported("with flags") : event_wait_in_stream(event, stream));
}
ALIAS(cudaStreamWaitEvent, ptsz);

CUDA_API CudaError cudaEventCreate(CudaEvent **event) {
    return CALL(event_create(event, 0));
}

CUDA_API CudaError cudaEventCreateWithFlags(CudaEvent **event, unsigned flags) {
    return CALL(event_create(event, flags));
}

CUDA_API CudaError cudaEventDestroy(CudaEvent *event) {
    return CALL(object_destroy(OBJECT_EVENT, event));
}

CUDA_API CudaError cudaEventRecord(CudaEvent *event, CudaStream *stream) {
    return CALL(event_record(event, stream));
}
ALIAS(cudaEventRecord, ptsz);

CUDA_API CudaError cudaEventRecordWithFlags(CudaEvent *event, CudaStream *stream, unsigned flags) {
    return CALL(flags ? message_unsupported("with flags") : event_record(event, stream));
}
ALIAS(cudaEventRecordWithFlags, ptsz);

CUDA_API CudaError cudaEventSynchronize(CudaEvent *event) {
    return CALL(event_wait_on_host(event));
}

CUDA_API CudaError cudaEventQuery(CudaEvent *event) {
    return CALL(event_wait_on_host(event));
}

CUDA_API CudaError cudaEventElapsedTime(float *milliseconds, CudaEvent *start, CudaEvent *end) {
    return CALL(event_elapsed_time(milliseconds, start, end));
}
