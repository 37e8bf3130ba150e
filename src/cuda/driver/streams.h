/* Simulated time, in microseconds. A piece of work starts when the host has asked for it, its
 * stream is ready, and its copy engine or its SMs are free. The host itself takes no time. */
#pragma once

#include "cuda/driver/context.h"

/* The stream that a handle stands for; null if it is none. */
CudaStream *stream_find(CudaStream *handle);
/* `direction` is not MEMCPY_DEFAULT. */
void stream_copy(CudaStream *stream, int direction, double bytes);
void stream_launch(CudaStream *stream, int64_t blocks, double microseconds);
/* Returns when the stream is then ready. */
double stream_wait_until(CudaStream *stream, double time);
/* The host waits. These return the sticky error. */
CudaError queue_wait_until(double time);
CudaError queue_wait_for_stream(const CudaStream *stream);
CudaError queue_wait_for_device(void);
