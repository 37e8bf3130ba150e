/* Streams and events. The work in a stream is already done when it is submitted, so a stream holds
 * no commands, only the simulated time at which its last one ends. queue.h works that time out. */
#pragma once

#include "cuda/driver/context.h"
#include "cuda/driver/objects.h"

enum { STREAM_NON_BLOCKING = 1, STREAM_GREATEST_PRIORITY = -5 };

struct CudaStream {
    DriverObject object;
    double free_at; /* in simulated microseconds */
    unsigned flags;
    int priority; /* only reported back */
    uint64_t id;
};

/* The stream for a handle from the program, or null if the handle is invalid. A null handle is the
 * legacy default stream. */
CudaStream *stream_find(CudaStream *handle);
CudaError stream_create(CudaStream **handle, unsigned flags, int priority);
/* Readies the call of a host function in the stream, which the caller then makes at once and with
 * no lock. Sets `fault` to the fault of an earlier kernel. The host's clock does not move. */
CudaError stream_reach_host_function(CudaStream *handle, bool has_function, CudaError *fault);

/* These take handles from the program, which may be invalid. */
CudaError event_create(CudaEvent **handle, unsigned flags);
CudaError event_record(CudaEvent *event, CudaStream *stream);
CudaError event_wait_in_stream(CudaEvent *event, CudaStream *stream);
CudaError event_wait_on_host(CudaEvent *event);
CudaError event_elapsed_time(float *milliseconds, CudaEvent *start, CudaEvent *end);
