/* Streams and host functions. queue.h orders and times what goes through them. */
#pragma once

#include "cuda/driver/operation.h"

/* The stream for a handle from the program, or null if the handle is invalid. A null handle is the
 * legacy default stream, or the thread's own in a call whose name ends in _ptsz or _ptds. */
CudaStream *stream_find(CudaStream *handle);
/* A stream that no handle finds. */
CudaStream stream_make(unsigned flags, int priority);

/* The rest take handles from the program, which may be invalid. */
CudaError stream_create(CudaStream **handle, unsigned flags, int priority);
CudaError stream_synchronize(CudaStream *handle);
CudaError stream_query(CudaStream *handle);
CudaError stream_get_attribute(CudaStream *handle, int attribute, CudaLaunchAttributeValue *value);
CudaError stream_set_attribute(CudaStream *handle, int attribute,
                               const CudaLaunchAttributeValue *value);
CudaError stream_copy_attributes(CudaStream *to, CudaStream *from);

/* One of the two functions is set. */
typedef struct {
    void (*function)(void *data);
    void (*callback)(CudaStream *handle, CudaError status, void *data);
    CudaStream *handle;
    void *data;
} HostOperation;

/* The `run` of a HostOperation. It leaves the context while the program's function runs. */
CudaError stream_run_host_function(CudaStream *stream, const void *arguments);
CudaError stream_add_host_function(HostOperation host);
