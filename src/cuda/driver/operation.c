#include "cuda/driver/operation.h"

#include "cuda/driver/backlog.h"
#include "cuda/driver/capture.h"
#include "cuda/driver/ipc.h"
#include "cuda/driver/page_guards.h"
#include "cuda/driver/streams.h"

CudaError operation_issue(CudaStream *handle, Operation operation) {
    CudaStream *stream = stream_find(handle);
    if (!stream)
        return cudaErrorInvalidResourceHandle;
    if (capture_has_stream(stream))
        return capture_add(stream, node_work_of(operation));
    CudaError status = capture_forbid_stream(stream);
    if (status)
        return status;
    /* Each operation has its own copy, since a launch that waits is noted there. */
    CudaStream own = *stream;
    status = backlog_holds(stream) ? cudaErrorNotReady : operation_run(&own, operation);
    if (status == cudaErrorNotReady)
        backlog_add(&own, operation);
    backlog_advance();
    return status == cudaErrorNotReady ? cudaSuccess : status;
}

CudaError operation_run(CudaStream *stream, Operation operation) {
    ipc_take_turn();
    page_guards_set_working(true);
    CudaError status = operation.run(stream, operation.arguments);
    page_guards_set_working(false);
    return status;
}
