#include "cuda/driver/streams.h"

#include "cuda/driver/printf_buffer.h"

#include <math.h>

enum { NON_BLOCKING = 1, GREATEST_PRIORITY = -5, LEGACY_HANDLE = 1, PER_THREAD_HANDLE = 2 };
/* About what 16 lanes of PCI Express 4.0 reach. */
#define HOST_BYTES_A_MICROSECOND 25000.0

struct CudaStream {
    DriverObject object;
    double ready;
    unsigned flags;
    int priority;
    uint64_t id;
};

static CudaStream legacy = {.id = LEGACY_HANDLE};
static _Thread_local CudaStream per_thread = {.id = PER_THREAD_HANDLE};

static struct {
    double host;
    double device, blocking; /* when all streams are done, and those that `legacy` waits for */
    double uploads, downloads, sms[MAX_SMS];
} times;

CudaStream *stream_find(CudaStream *handle) {
    return address_of(handle) <= LEGACY_HANDLE ? &legacy
           : address_of(handle) == PER_THREAD_HANDLE
               ? &per_thread
               : object_find(OBJECT_STREAM, address_of(handle));
}

static double ready_time(const CudaStream *stream) {
    double others = stream == &legacy              ? times.blocking
                    : stream->flags & NON_BLOCKING ? 0
                                                   : legacy.ready;
    return fmax(fmax(stream->ready, others), times.host);
}

static void occupy(CudaStream *stream, double until) {
    stream->ready = fmax(until, ready_time(stream));
    times.device = fmax(times.device, stream->ready);
    if (!(stream->flags & NON_BLOCKING))
        times.blocking = fmax(times.blocking, stream->ready);
}

double stream_wait_until(CudaStream *stream, double time) {
    occupy(stream, time);
    return stream->ready;
}

void stream_copy(CudaStream *stream, int direction, double bytes) {
    const GpuConfig *gpu = &cuda_context.gpu;
    if (direction == DEVICE_TO_DEVICE) {
        double rate = (double)gpu->memory.bandwidth * (double)gpu->clock_mhz;
        occupy(stream, ready_time(stream) + ratio(2 * bytes, rate));
    } else if (direction != HOST_TO_HOST) {
        double *engine = direction == HOST_TO_DEVICE ? &times.uploads : &times.downloads;
        *engine = fmax(*engine, ready_time(stream)) + bytes / HOST_BYTES_A_MICROSECOND;
        occupy(stream, *engine);
    }
}

/* A kernel has an SM to itself for each of its blocks, or all of them. */
void stream_launch(CudaStream *stream, int64_t blocks, double microseconds) {
    int64_t sms = cuda_context.gpu.sms, taken = MIN(blocks, sms), at = 0;
    double end = fmax(times.sms[taken - 1], ready_time(stream)) + microseconds;
    /* The SMs stay in the order in which they come free. */
    for (; at + taken < sms && times.sms[at + taken] < end; at++)
        times.sms[at] = times.sms[at + taken];
    for (int64_t i = 0; i < taken; i++)
        times.sms[at + i] = end;
    occupy(stream, end);
}

CudaError queue_wait_until(double time) {
    times.host = fmax(times.host, time);
    printf_buffer_flush();
    return cuda_context.sticky_error = cuda_context.pending_error;
}

CudaError queue_wait_for_stream(const CudaStream *stream) {
    return stream ? queue_wait_until(ready_time(stream)) : cudaErrorInvalidResourceHandle;
}

CudaError queue_wait_for_device(void) {
    return queue_wait_until(times.device);
}

CudaError cudaDeviceSynchronize(void) {
    return CALL(queue_wait_for_device());
}

CudaError cudaDeviceGetStreamPriorityRange(int *least, int *greatest) {
    if (least)
        *least = 0;
    if (greatest)
        *greatest = GREATEST_PRIORITY;
    return CALL(cudaSuccess);
}

static CudaError create_stream(CudaStream **handle, unsigned flags, int priority) {
    static uint64_t last_id = PER_THREAD_HANDLE;
    if (!handle || flags > NON_BLOCKING)
        return cudaErrorInvalidValue;
    CudaStream *stream = *handle = object_new(OBJECT_STREAM, sizeof *stream, 0, 0);
    *stream =
        (CudaStream){stream->object, 0, flags, CLAMP(priority, GREATEST_PRIORITY, 0), ++last_id};
    return cudaSuccess;
}

CudaError cudaStreamCreate(CudaStream **stream) {
    return CALL(create_stream(stream, 0, 0));
}

CudaError cudaStreamCreateWithFlags(CudaStream **stream, unsigned flags) {
    return CALL(create_stream(stream, flags, 0));
}

CudaError cudaStreamCreateWithPriority(CudaStream **stream, unsigned flags, int priority) {
    return CALL(create_stream(stream, flags, priority));
}

CudaError cudaStreamDestroy(CudaStream *stream) {
    return CALL(object_destroy(OBJECT_STREAM, stream));
}

CudaError cudaStreamSynchronize(CudaStream *stream) {
    return CALL(queue_wait_for_stream(stream_find(stream)));
}
ALIAS(cudaStreamSynchronize, ptsz);

/* The work is done by now, so a host that polls has waited for it. */
CudaError cudaStreamQuery(CudaStream *stream) {
    return CALL(queue_wait_for_stream(stream_find(stream)));
}
ALIAS(cudaStreamQuery, ptsz);

#define GIVE_OF_STREAM(pointer, value)                                                             \
    ((stream = stream_find(stream)) ? RETURN_THROUGH(pointer, value)                               \
                                    : cudaErrorInvalidResourceHandle)

CudaError cudaStreamGetFlags(CudaStream *stream, unsigned *flags) {
    return CALL(GIVE_OF_STREAM(flags, stream->flags));
}
ALIAS(cudaStreamGetFlags, ptsz);

CudaError cudaStreamGetPriority(CudaStream *stream, int *priority) {
    return CALL(GIVE_OF_STREAM(priority, stream->priority));
}
ALIAS(cudaStreamGetPriority, ptsz);

CudaError cudaStreamGetId(CudaStream *stream, unsigned long long *id) {
    return CALL(GIVE_OF_STREAM(id, stream->id));
}
ALIAS(cudaStreamGetId, ptsz);

CudaError cudaStreamGetDevice(CudaStream *stream, int *device) {
    return CALL(stream_find(stream) ? RETURN_THROUGH(device, 0) : cudaErrorInvalidResourceHandle);
}
ALIAS(cudaStreamGetDevice, ptsz);

/* No stream can be made to capture. */
CudaError cudaStreamIsCapturing(CudaStream *stream, int *state) {
    return CALL(stream_find(stream) ? RETURN_THROUGH(state, 0) : cudaErrorInvalidResourceHandle);
}
ALIAS(cudaStreamIsCapturing, ptsz);

/* The host function runs at once and with no lock, but the host's time stays where it is. */
static CudaError before_host_function(const CudaStream *stream, bool is_given, CudaError *fault) {
    printf_buffer_flush();
    *fault = cuda_context.pending_error;
    return !stream    ? cudaErrorInvalidResourceHandle
           : is_given ? cudaSuccess
                      : cudaErrorInvalidValue;
}

CudaError cudaStreamAddCallback(CudaStream *stream, void (*call)(CudaStream *, CudaError, void *),
                                void *data, unsigned flags) {
    CudaError fault = cudaSuccess,
              status = CALL(before_host_function(stream_find(stream), call && !flags, &fault));
    if (!status && call)
        call(stream, fault, data);
    return status;
}
ALIAS(cudaStreamAddCallback, ptsz);

CudaError cudaLaunchHostFunc(CudaStream *stream, void (*call)(void *), void *data) {
    CudaError fault = cudaSuccess,
              status = CALL(before_host_function(stream_find(stream), call, &fault));
    if (!status && !fault && call)
        call(data);
    return status;
}
ALIAS(cudaLaunchHostFunc, ptsz);
