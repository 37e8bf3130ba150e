/* What libcudart.so.13 has, and libcudart.so.12 lacks or declares otherwise. */
#include "cuda/cudart/entry_point.h"
#include "cuda/driver/buffers.h"
#include "cuda/driver/properties.h"
#include "cuda/driver/streams.h"

const int RUNTIME_MAJOR = 13;

CUDA_API CudaError cudaGetDeviceProperties(void *properties, int device) {
    return CALL_ALWAYS(properties_fill(properties, device, RUNTIME_MAJOR));
}

CUDA_API CudaError cudaMemAdvise(const void *pointer, size_t size, UNUSED int advice,
                                 CudaMemLocation location) {
    return CALL(buffer_check_hint(pointer, size, location));
}

CUDA_API CudaError cudaMemPrefetchAsync(const void *pointer, size_t size, CudaMemLocation location,
                                        UNUSED unsigned flags, CudaStream *stream) {
    return CALL(stream_find(stream) ? buffer_check_hint(pointer, size, location)
                                    : cudaErrorInvalidResourceHandle);
}
ALIAS(cudaMemPrefetchAsync, ptsz);

#define ONLY_12(name)
#define ONLY_13 UNSUPPORTED
#include "cuda/cudart/unsupported.inc"
