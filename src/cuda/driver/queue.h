/* The device's queue of commands, in simulated microseconds.
 *
 * Every launch, copy, set and event passes through queue_submit after its work has been done. A
 * command starts when the host has submitted it, its stream is ready, and its copy engine or its
 * SMs are free. The host's clock moves only when the host waits.
 *
 * For example, two kernels of one block and 5 us each end at 5 and 10 in one stream, but both at 5
 * in two streams. The queue keeps no command, only the time at which each resource comes free. */
#pragma once

#include "cuda/driver/streams.h"

typedef struct {
    enum { STREAM_LAUNCH, STREAM_COPY, STREAM_MARKER } kind;
    int64_t blocks;      /* of a launch */
    double microseconds; /* that a launch runs for */
    int direction;       /* of a copy; never MEMCPY_DEFAULT or HOST_TO_HOST */
    double bytes;        /* of a copy */
    double not_before;   /* of a marker, which does no work: it records an event or awaits one */
} StreamCommand;

/* Returns the time at which the command ends. */
double queue_submit(CudaStream *stream, StreamCommand command);

/* The host waits, and so gets the kernels' printf output and learns of a fault. Each of these
 * returns the sticky error. `stream` is null for an invalid handle. */
CudaError queue_wait_until(double time);
CudaError queue_wait_for_stream(const CudaStream *stream);
CudaError queue_wait_for_device(void);
