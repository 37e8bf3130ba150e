/* The runtime API's calls that allocate, free and describe memory. */
#include "cuda/cudart/entry_point.h"
#include "cuda/driver/address_reuse.h"
#include "cuda/driver/buffers.h"
#include "cuda/driver/capture.h"
#include "cuda/driver/graph_memory.h"
#include "cuda/driver/managed_memory.h"
#include "cuda/driver/memory_pools.h"
#include "cuda/driver/streams.h"

enum { ALL_HOST_FLAGS = 7, ATTACH_GLOBAL = 1, ATTACH_HOST = 2 };

static CudaError release_device(void *pointer) {
    return buffer_release(pointer, bit(BUFFER_DEVICE) | bit(BUFFER_MANAGED),
                          "cudaMalloc or cudaMallocManaged", cudaErrorInvalidValue);
}

/* As CALL, for the functions that a stream's capture may forbid. */
#define CALL_UNLESS_CAPTURING(work)                                                                \
    CALL(capture_forbid_unsafe_call() ? cudaErrorStreamCaptureUnsupported : (work))

CUDA_API CudaError cudaMalloc(void **pointer, size_t size) {
    return CALL_UNLESS_CAPTURING(address_reuse_allocate(pointer, size));
}

/* What a captured stream allocates belongs to the graph, and to no pool. */
static CudaError allocate_in_stream(void **pointer, size_t size, CudaMemPool *pool,
                                    CudaStream *handle) {
    CudaStream *stream = stream_find(handle);
    return !stream                      ? cudaErrorInvalidResourceHandle
           : capture_has_stream(stream) ? graph_memory_capture_allocation(stream, pointer, size)
                                        : memory_pool_allocate(pool, pointer, size);
}

STREAM_CALL(cudaMallocAsync, allocate_in_stream(pointer, size, memory_pool_current(), stream),
            void **pointer, size_t size, CudaStream *stream)

STREAM_CALL(cudaMallocFromPoolAsync, allocate_in_stream(pointer, size, pool, stream),
            void **pointer, size_t size, CudaMemPool *pool, CudaStream *stream)

CUDA_API CudaError cudaMallocPitch(void **pointer, size_t *pitch, size_t width, size_t height) {
    return CALL(buffer_allocate_pitched(pointer, pitch, (CudaExtent){width, height, 1}));
}

CUDA_API CudaError cudaMalloc3D(CudaPitchedPtr *pointer, CudaExtent extent) {
    if (pointer)
        *pointer = (CudaPitchedPtr){.xsize = extent.width, .ysize = extent.height};
    return CALL(pointer ? buffer_allocate_pitched(&pointer->ptr, &pointer->pitch, extent)
                        : cudaErrorInvalidValue);
}

CUDA_API CudaError cudaMallocManaged(void **pointer, size_t size, unsigned flags) {
    return CALL(flags == ATTACH_GLOBAL || flags == ATTACH_HOST
                    ? buffer_allocate(pointer, BUFFER_MANAGED, size, flags)
                    : cudaErrorInvalidValue);
}

CUDA_API CudaError cudaMallocHost(void **pointer, size_t size) {
    return CALL(buffer_allocate(pointer, BUFFER_PINNED, size, 0));
}

CUDA_API CudaError cudaHostAlloc(void **pointer, size_t size, unsigned flags) {
    return CALL(flags <= ALL_HOST_FLAGS ? buffer_allocate(pointer, BUFFER_PINNED, size, flags)
                                        : cudaErrorInvalidValue);
}

CUDA_API CudaError cudaHostRegister(void *pointer, size_t size, unsigned flags) {
    return CALL(buffer_register(pointer, size, flags));
}

static CudaError wait_and_release(void *pointer) {
    if (queue_wait_for_device())
        return cuda_context.sticky_error;
    address_reuse_note_free(pointer);
    return release_device(pointer);
}

CUDA_API CudaError cudaFree(void *pointer) {
    return CALL_UNLESS_CAPTURING(wait_and_release(pointer));
}

static CudaError run_free(UNUSED CudaStream *stream, const void *arguments) {
    return release_device(*(void *const *)arguments);
}

static CudaError free_in_stream(void *pointer, CudaStream *handle) {
    const CudaStream *stream = stream_find(handle);
    return stream && capture_has_stream(stream)
               ? capture_add(stream, graph_memory_free(pointer))
               : operation_issue(handle, OPERATION(NODE_MEM_FREE, run_free, pointer));
}

STREAM_CALL(cudaFreeAsync, free_in_stream(pointer, stream), void *pointer, CudaStream *stream)

CUDA_API CudaError cudaFreeHost(void *pointer) {
    return CALL_UNLESS_CAPTURING(queue_wait_for_device()
                                     ? cuda_context.sticky_error
                                     : buffer_release(pointer, bit(BUFFER_PINNED),
                                                      "cudaMallocHost or cudaHostAlloc",
                                                      cudaErrorInvalidValue));
}

CUDA_API CudaError cudaHostUnregister(void *pointer) {
    return CALL(queue_wait_for_device() ? cuda_context.sticky_error
                : pointer ? buffer_release(pointer, bit(BUFFER_REGISTERED), "cudaHostRegister",
                                           cudaErrorHostMemoryNotRegistered)
                          : cudaErrorInvalidValue);
}

CUDA_API CudaError cudaHostGetDevicePointer(void **device_pointer, void *pointer, unsigned flags) {
    return CALL(buffer_find_pinned(pointer) && flags == 0 ? RETURN_THROUGH(device_pointer, pointer)
                                                          : cudaErrorInvalidValue);
}

CUDA_API CudaError cudaHostGetFlags(unsigned *flags, void *pointer) {
    return CALL(buffer_find_pinned(pointer)
                    ? RETURN_THROUGH(flags, buffer_find_pinned(pointer)->flags)
                    : cudaErrorInvalidValue);
}

CUDA_API CudaError cudaPointerGetAttributes(CudaPointerAttributes *attributes,
                                            const void *pointer) {
    return CALL(RETURN_THROUGH(attributes, buffer_pointer_attributes((void *)pointer)));
}

CUDA_API CudaError cudaMemGetInfo(size_t *free_bytes, size_t *total_bytes) {
    return CALL(buffers_get_usage(free_bytes, total_bytes));
}

STREAM_CALL(cudaStreamAttachMemAsync,
            stream_find(stream) ? buffer_check_hint(pointer, size, (CudaMemLocation){0})
                                : cudaErrorInvalidResourceHandle,
            CudaStream *stream, void *pointer, size_t size, UNUSED unsigned flags)

CUDA_API CudaError cudaMemRangeGetAttribute(void *data, size_t data_size, int attribute,
                                            const void *pointer, size_t size) {
    return CALL(managed_memory_get_attribute(data, data_size, attribute, pointer, size));
}

CUDA_API CudaError cudaMemRangeGetAttributes(void **data, const size_t *data_sizes,
                                             const int *attributes, size_t count,
                                             const void *pointer, size_t size) {
    CudaError status = CALL(data && data_sizes && attributes ? cudaSuccess : cudaErrorInvalidValue);
    for (size_t i = 0; i < count && !status; i++)
        status = cudaMemRangeGetAttribute(data[i], data_sizes[i], attributes[i], pointer, size);
    return status;
}
