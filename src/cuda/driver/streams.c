#include "cuda/driver/streams.h"

#include "cuda/driver/output.h"

#include <math.h>

enum { NON_BLOCKING = 1, GREATEST_PRIORITY = -5, LEGACY_HANDLE = 1, PER_THREAD_HANDLE = 2 };
/* About what 16 lanes of PCI Express 4.0 reach. */
#define HOST_BYTES_A_MICROSECOND 25000.0

struct Stream {
    Object object;
    double ready;
    unsigned flags;
    int priority;
    uint64_t id;
};

static Stream legacy = {.id = LEGACY_HANDLE};
static _Thread_local Stream per_thread = {.id = PER_THREAD_HANDLE};

static struct {
    double host;
    double device, blocking; /* when all streams are done, and those that `legacy` waits for */
    double uploads, downloads, sms[MAX_SMS];
} times;

Stream *stream_of(Stream *handle) {
    return address_of(handle) <= LEGACY_HANDLE ? &legacy
           : address_of(handle) == PER_THREAD_HANDLE
               ? &per_thread
               : object_find(OBJECT_STREAM, address_of(handle));
}

static double ready_time(const Stream *stream) {
    double others = stream == &legacy              ? times.blocking
                    : stream->flags & NON_BLOCKING ? 0
                                                   : legacy.ready;
    return fmax(fmax(stream->ready, others), times.host);
}

static void occupy(Stream *stream, double until) {
    stream->ready = fmax(until, ready_time(stream));
    times.device = fmax(times.device, stream->ready);
    if (!(stream->flags & NON_BLOCKING))
        times.blocking = fmax(times.blocking, stream->ready);
}

double stream_wait_until(Stream *stream, double time) {
    occupy(stream, time);
    return stream->ready;
}

void stream_copy(Stream *stream, int direction, double bytes) {
    const Machine *machine = &runtime.machine;
    if (direction == DEVICE_TO_DEVICE) {
        double rate = (double)machine->memory.bandwidth * (double)machine->clock_mhz;
        occupy(stream, ready_time(stream) + ratio(2 * bytes, rate));
    } else if (direction != HOST_TO_HOST) {
        double *engine = direction == HOST_TO_DEVICE ? &times.uploads : &times.downloads;
        *engine = fmax(*engine, ready_time(stream)) + bytes / HOST_BYTES_A_MICROSECOND;
        occupy(stream, *engine);
    }
}

/* A kernel has an SM to itself for each of its blocks, or all of them. */
void stream_launch(Stream *stream, int64_t blocks, double microseconds) {
    int64_t sms = runtime.machine.sms, taken = MIN(blocks, sms), at = 0;
    double end = fmax(times.sms[taken - 1], ready_time(stream)) + microseconds;
    /* The SMs stay in the order in which they come free. */
    for (; at + taken < sms && times.sms[at + taken] < end; at++)
        times.sms[at] = times.sms[at + taken];
    for (int64_t i = 0; i < taken; i++)
        times.sms[at + i] = end;
    occupy(stream, end);
}

Status wait_until(double time) {
    times.host = fmax(times.host, time);
    print_held_output();
    return runtime.sticky = runtime.unseen;
}

Status wait_for_stream(const Stream *stream) {
    return stream ? wait_until(ready_time(stream)) : cudaErrorInvalidResourceHandle;
}

Status wait_for_device(void) {
    return wait_until(times.device);
}

Status cudaDeviceSynchronize(void) {
    return CALL(wait_for_device());
}

Status cudaDeviceGetStreamPriorityRange(int *least, int *greatest) {
    if (least)
        *least = 0;
    if (greatest)
        *greatest = GREATEST_PRIORITY;
    return CALL(cudaSuccess);
}

static Status create_stream(Stream **handle, unsigned flags, int priority) {
    static uint64_t last_id = PER_THREAD_HANDLE;
    if (!handle || flags > NON_BLOCKING)
        return cudaErrorInvalidValue;
    Stream *stream = *handle = object_new(OBJECT_STREAM, sizeof *stream, 0, 0);
    *stream = (Stream){stream->object, 0, flags, CLAMP(priority, GREATEST_PRIORITY, 0), ++last_id};
    return cudaSuccess;
}

Status cudaStreamCreate(Stream **stream) {
    return CALL(create_stream(stream, 0, 0));
}

Status cudaStreamCreateWithFlags(Stream **stream, unsigned flags) {
    return CALL(create_stream(stream, flags, 0));
}

Status cudaStreamCreateWithPriority(Stream **stream, unsigned flags, int priority) {
    return CALL(create_stream(stream, flags, priority));
}

Status cudaStreamDestroy(Stream *stream) {
    return CALL(object_destroy(OBJECT_STREAM, stream));
}

Status cudaStreamSynchronize(Stream *stream) {
    return CALL(wait_for_stream(stream_of(stream)));
}
ALSO(cudaStreamSynchronize, ptsz);

/* The work is done by now, so a host that polls has waited for it. */
Status cudaStreamQuery(Stream *stream) {
    return CALL(wait_for_stream(stream_of(stream)));
}
ALSO(cudaStreamQuery, ptsz);

#define GIVE_OF_STREAM(pointer, value)                                                             \
    ((stream = stream_of(stream)) ? GIVE(pointer, value) : cudaErrorInvalidResourceHandle)

Status cudaStreamGetFlags(Stream *stream, unsigned *flags) {
    return CALL(GIVE_OF_STREAM(flags, stream->flags));
}
ALSO(cudaStreamGetFlags, ptsz);

Status cudaStreamGetPriority(Stream *stream, int *priority) {
    return CALL(GIVE_OF_STREAM(priority, stream->priority));
}
ALSO(cudaStreamGetPriority, ptsz);

Status cudaStreamGetId(Stream *stream, unsigned long long *id) {
    return CALL(GIVE_OF_STREAM(id, stream->id));
}
ALSO(cudaStreamGetId, ptsz);

Status cudaStreamGetDevice(Stream *stream, int *device) {
    return CALL(stream_of(stream) ? GIVE(device, 0) : cudaErrorInvalidResourceHandle);
}
ALSO(cudaStreamGetDevice, ptsz);

/* No stream can be made to capture. */
Status cudaStreamIsCapturing(Stream *stream, int *state) {
    return CALL(stream_of(stream) ? GIVE(state, 0) : cudaErrorInvalidResourceHandle);
}
ALSO(cudaStreamIsCapturing, ptsz);

/* The host function runs at once and with no lock, but the host's time stays where it is. */
static Status before_host_function(const Stream *stream, bool is_given, Status *fault) {
    print_held_output();
    *fault = runtime.unseen;
    return !stream    ? cudaErrorInvalidResourceHandle
           : is_given ? cudaSuccess
                      : cudaErrorInvalidValue;
}

Status cudaStreamAddCallback(Stream *stream, void (*call)(Stream *, Status, void *), void *data,
                             unsigned flags) {
    Status fault = cudaSuccess,
           status = CALL(before_host_function(stream_of(stream), call && !flags, &fault));
    if (!status && call)
        call(stream, fault, data);
    return status;
}
ALSO(cudaStreamAddCallback, ptsz);

Status cudaLaunchHostFunc(Stream *stream, void (*call)(void *), void *data) {
    Status fault = cudaSuccess,
           status = CALL(before_host_function(stream_of(stream), call, &fault));
    if (!status && !fault && call)
        call(data);
    return status;
}
ALSO(cudaLaunchHostFunc, ptsz);
