/* The runtime API's streams, events and host functions. */
#include "cuda/cudart/entry_point.h"
#include "cuda/driver/capture.h"
#include "cuda/driver/events.h"
#include "cuda/driver/streams.h"

/* As RETURN_THROUGH, for a value that needs `stream` to be turned from a handle into its stream. */
#define RETURN_FROM_STREAM(pointer, value)                                                         \
    ((stream = stream_find(stream)) ? RETURN_THROUGH(pointer, value)                               \
                                    : cudaErrorInvalidResourceHandle)

static CudaError synchronize(void) {
    CudaError status = capture_forbid_device();
    return status ? status : queue_wait_for_device();
}

CUDA_API CudaError cudaDeviceSynchronize(void) {
    return CALL(synchronize());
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

STREAM_CALL(cudaStreamSynchronize, stream_synchronize(stream), CudaStream *stream)

STREAM_CALL(cudaStreamQuery, stream_query(stream), CudaStream *stream)

STREAM_CALL(cudaStreamGetFlags, RETURN_FROM_STREAM(flags, stream->flags), CudaStream *stream,
            unsigned *flags)

STREAM_CALL(cudaStreamGetPriority, RETURN_FROM_STREAM(priority, stream->priority),
            CudaStream *stream, int *priority)

STREAM_CALL(cudaStreamGetId, RETURN_FROM_STREAM(id, stream->number + 1), CudaStream *stream,
            unsigned long long *id)

STREAM_CALL(cudaStreamGetDevice,
            stream_find(stream) ? RETURN_THROUGH(device, 0) : cudaErrorInvalidResourceHandle,
            CudaStream *stream, int *device)

STREAM_CALL(cudaStreamGetAttribute, stream_get_attribute(stream, attribute, value),
            CudaStream *stream, int attribute, CudaLaunchAttributeValue *value)

STREAM_CALL(cudaStreamSetAttribute, stream_set_attribute(stream, attribute, value),
            CudaStream *stream, int attribute, const CudaLaunchAttributeValue *value)

STREAM_CALL(cudaStreamCopyAttributes, stream_copy_attributes(to, from), CudaStream *to,
            CudaStream *from)

STREAM_CALL(cudaStreamAddCallback,
            stream_add_host_function((HostOperation){
                .callback = flags ? NULL : call, .handle = stream, .data = data}),
            CudaStream *stream, void (*call)(CudaStream *, CudaError, void *), void *data,
            unsigned flags)

STREAM_CALL(cudaLaunchHostFunc,
            stream_add_host_function((HostOperation){
                .function = call, .handle = stream, .data = data}),
            CudaStream *stream, void (*call)(void *), void *data)

STREAM_CALL(cudaStreamWaitEvent, event_wait_in_stream(event, stream, flags), CudaStream *stream,
            CudaEvent *event, unsigned flags)

CUDA_API CudaError cudaEventCreate(CudaEvent **event) {
    return CALL(event_create(event, 0));
}

CUDA_API CudaError cudaEventCreateWithFlags(CudaEvent **event, unsigned flags) {
    return CALL(event_create(event, flags));
}

CUDA_API CudaError cudaEventDestroy(CudaEvent *event) {
    return CALL(event_destroy(event));
}

STREAM_CALL(cudaEventRecord, event_record(event, stream, 0), CudaEvent *event, CudaStream *stream)

STREAM_CALL(cudaEventRecordWithFlags, event_record(event, stream, flags), CudaEvent *event,
            CudaStream *stream, unsigned flags)

CUDA_API CudaError cudaEventSynchronize(CudaEvent *event) {
    return CALL(event_synchronize(event));
}

CUDA_API CudaError cudaEventQuery(CudaEvent *event) {
    return CALL(event_query(event));
}

CUDA_API CudaError cudaEventElapsedTime(float *milliseconds, CudaEvent *start, CudaEvent *end) {
    return CALL(event_elapsed_time(milliseconds, start, end));
}
