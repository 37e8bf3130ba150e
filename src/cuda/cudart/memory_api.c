/* The runtime API's calls that allocate, free and describe memory. */
#include "cuda/cudart/entry_point.h"
#include "cuda/driver/buffers.h"
#include "cuda/driver/queue.h"

enum { ALL_HOST_FLAGS = 7, ATTACH_GLOBAL = 1, ATTACH_HOST = 2 };

static CudaError release_device(void *pointer) {
    return buffer_release(pointer, bit(BUFFER_DEVICE) | bit(BUFFER_MANAGED),
                          "cudaMalloc or cudaMallocManaged", cudaErrorInvalidValue);
}

CUDA_API CudaError cudaMalloc(void **pointer, size_t size) {
    return CALL(buffer_allocate(pointer, BUFFER_DEVICE, size, 0));
}

CUDA_API CudaError cudaMallocAsync(void **pointer, size_t size, CudaStream *stream) {
    return CALL(stream_find(stream) ? buffer_allocate(pointer, BUFFER_DEVICE, size, 0)
                                    : cudaErrorInvalidResourceHandle);
}
ALIAS(cudaMallocAsync, ptsz);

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

CUDA_API CudaError cudaFree(void *pointer) {
    return CALL(queue_wait_for_device() ? cuda_context.sticky_error : release_device(pointer));
}

CUDA_API CudaError cudaFreeAsync(void *pointer, CudaStream *stream) {
    return CALL(stream_find(stream) ? release_device(pointer) : cudaErrorInvalidResourceHandle);
}
ALIAS(cudaFreeAsync, ptsz);

CUDA_API CudaError cudaFreeHost(void *pointer) {
    return CALL(queue_wait_for_device()
                    ? cuda_context.sticky_error
                    : buffer_release(pointer, bit(BUFFER_PINNED), "cudaMallocHost or cudaHostAlloc",
                                     cudaErrorInvalidValue));
}

CUDA_API CudaError cudaHostUnregister(void *pointer) {
    return CALL(pointer ? buffer_release(pointer, bit(BUFFER_REGISTERED), "cudaHostRegister",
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

CUDA_API CudaError cudaStreamAttachMemAsync(CudaStream *stream, void *pointer, size_t size,
                                            UNUSED unsigned flags) {
    return CALL(stream_find(stream) ? buffer_check_hint(pointer, size, (CudaMemLocation){0})
                                    : cudaErrorInvalidResourceHandle);
}
ALIAS(cudaStreamAttachMemAsync, ptsz);
