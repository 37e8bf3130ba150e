/* Simulated time, in microseconds. A piece of work starts when the host has asked for it, its
 * stream is ready, and its copy engine or its SMs are free. The host itself takes no time. */
#pragma once

#include "cuda/driver/runtime.h"

/* The stream that a handle stands for; null if it is none. */
Stream *stream_of(Stream *handle);
/* `direction` is not ANY_DIRECTION. */
void stream_copy(Stream *stream, int direction, double bytes);
void stream_launch(Stream *stream, int64_t blocks, double microseconds);
/* Returns when the stream is then ready. */
double stream_wait_until(Stream *stream, double time);
/* The host waits. These return the sticky error. */
Status wait_until(double time);
Status wait_for_stream(const Stream *stream);
Status wait_for_device(void);
