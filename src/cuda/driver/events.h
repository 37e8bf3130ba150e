/* Events: points in a stream that the host, another stream or another process can wait for. These
 * functions take handles from the program, which may be invalid. */
#pragma once

#include "cuda/driver/ipc.h"
#include "cuda/driver/operation.h"

CudaError event_create(CudaEvent **handle, unsigned flags);
CudaError event_destroy(CudaEvent *handle);
bool event_exists(const CudaEvent *handle);
/* The `run` of operations whose argument is the handle of an event. */
CudaError event_run_record(CudaStream *stream, const void *arguments);
CudaError event_run_wait(CudaStream *stream, const void *arguments);
/* With the flag 1, a captured stream gets a node for the event, and not only an edge. */
CudaError event_record(CudaEvent *event, CudaStream *handle, unsigned flags);
CudaError event_wait_in_stream(CudaEvent *event, CudaStream *handle, unsigned flags);
CudaError event_synchronize(CudaEvent *event);
CudaError event_query(CudaEvent *event);
CudaError event_elapsed_time(float *milliseconds, CudaEvent *start, CudaEvent *end);
CudaError event_export(CudaIpcHandle *handle, CudaEvent *event);
CudaError event_open(CudaEvent **event, CudaIpcHandle handle);
