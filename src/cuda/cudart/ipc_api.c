/* The runtime API's calls that share memory and events with other processes. */
#include "cuda/cudart/entry_point.h"
#include "cuda/driver/events.h"

CUDA_API CudaError cudaIpcGetMemHandle(CudaIpcHandle *handle, void *pointer) {
    return CALL(ipc_export_memory(handle, pointer));
}

CUDA_API CudaError cudaIpcOpenMemHandle(void **pointer, CudaIpcHandle handle, unsigned flags) {
    return CALL(ipc_open_memory(pointer, handle, flags));
}

CUDA_API CudaError cudaIpcCloseMemHandle(void *pointer) {
    return CALL(queue_wait_for_device() ? cuda_context.sticky_error : ipc_close_memory(pointer));
}

CUDA_API CudaError cudaIpcGetEventHandle(CudaIpcHandle *handle, CudaEvent *event) {
    return CALL(event_export(handle, event));
}

CUDA_API CudaError cudaIpcOpenEventHandle(CudaEvent **event, CudaIpcHandle handle) {
    return CALL(event_open(event, handle));
}
