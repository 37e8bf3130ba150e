/* What libcudart.so.13 has, and libcudart.so.12 lacks or declares otherwise. */
#include "cuda/driver/buffers.h"
#include "cuda/driver/streams.h"

const int RUNTIME_MAJOR = 13;

CudaError cudaGetDeviceProperties(void *properties, int device) {
    return CALL_ALWAYS(device_properties(properties, device));
}

CudaError cudaMemAdvise(const void *pointer, size_t size, int advice, CudaMemLocation location) {
    (void)advice;
    return CALL(buffer_check_hint(pointer, size, location));
}

CudaError cudaMemPrefetchAsync(const void *pointer, size_t size, CudaMemLocation location,
                               unsigned flags, CudaStream *stream) {
    (void)flags;
    return CALL(stream_find(stream) ? buffer_check_hint(pointer, size, location)
                                    : cudaErrorInvalidResourceHandle);
}
ALIAS(cudaMemPrefetchAsync, ptsz);

#define ONLY_12(name)
#define ONLY_13 UNSUPPORTED
#include "cuda/cudart/unsupported.inc"
