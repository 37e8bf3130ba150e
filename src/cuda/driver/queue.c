#include "cuda/driver/queue.h"

#include "cuda/driver/printf_buffer.h"

#include <math.h>

/* About what 16 lanes of PCI Express 4.0 reach. */
#define HOST_BYTES_A_MICROSECOND 25000.0

/* When each of these is next free. */
static struct {
    double host;
    double all_streams;
    double blocking_streams; /* the legacy default stream waits for these */
    double upload_engine, download_engine;
    double sms[MAX_SMS]; /* in ascending order */
} free_at;

/* The legacy default stream and the blocking streams wait for each other. */
static double earliest_start(const CudaStream *stream) {
    const CudaStream *legacy = stream_find(NULL);
    double others = stream == legacy                      ? free_at.blocking_streams
                    : stream->flags & STREAM_NON_BLOCKING ? 0
                                                          : legacy->free_at;
    return fmax(fmax(stream->free_at, others), free_at.host);
}

/* Returns when the copy ends. One within the device both reads and writes DRAM. */
static double schedule_copy(double start, int direction, double bytes) {
    const GpuConfig *gpu = &cuda_context.gpu;
    if (direction == DEVICE_TO_DEVICE)
        return start + ratio(2 * bytes, (double)gpu->memory.bandwidth * (double)gpu->clock_mhz);
    double *engine =
        direction == HOST_TO_DEVICE ? &free_at.upload_engine : &free_at.download_engine;
    return *engine = fmax(*engine, start) + bytes / HOST_BYTES_A_MICROSECOND;
}

/* Returns when the kernel ends. It takes one SM for each of its blocks, or all SMs, and shares them
 * with no other kernel. It takes the SMs that come free first. */
static double schedule_launch(double start, int64_t blocks, double microseconds) {
    int64_t sms = cuda_context.gpu.sms, taken = MIN(blocks, sms), at = 0;
    double end = fmax(free_at.sms[taken - 1], start) + microseconds;
    for (; at + taken < sms && free_at.sms[at + taken] < end; at++)
        free_at.sms[at] = free_at.sms[at + taken];
    for (int64_t i = 0; i < taken; i++)
        free_at.sms[at + i] = end;
    return end;
}

double queue_submit(CudaStream *stream, StreamCommand command) {
    double start = earliest_start(stream),
           end = command.kind == STREAM_LAUNCH
                     ? schedule_launch(start, command.blocks, command.microseconds)
                 : command.kind == STREAM_COPY
                     ? schedule_copy(start, command.direction, command.bytes)
                     : fmax(start, command.not_before);
    free_at.all_streams = fmax(free_at.all_streams, end);
    if (!(stream->flags & STREAM_NON_BLOCKING))
        free_at.blocking_streams = fmax(free_at.blocking_streams, end);
    return stream->free_at = end;
}

CudaError queue_wait_until(double time) {
    free_at.host = fmax(free_at.host, time);
    printf_buffer_flush();
    return cuda_context.sticky_error = cuda_context.pending_error;
}

CudaError queue_wait_for_stream(const CudaStream *stream) {
    return stream ? queue_wait_until(earliest_start(stream)) : cudaErrorInvalidResourceHandle;
}

CudaError queue_wait_for_device(void) {
    return queue_wait_until(free_at.all_streams);
}
