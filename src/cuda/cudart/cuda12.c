/* What libcudart.so.12 has, and libcudart.so.13 lacks or declares otherwise. */
#define CUDA_MAJOR 12

#include "cuda/driver/buffers.h"
#include "cuda/driver/streams.h"

const int RUNTIME_MAJOR = CUDA_MAJOR;

CudaError cudaGetDeviceProperties(void *properties, int device) {
    return CALL_ALWAYS(device_properties(properties, device));
}
ALIAS(cudaGetDeviceProperties, v2);

CudaError cudaEventElapsedTime_v2(float *milliseconds, CudaEvent *start, CudaEvent *end) {
    return cudaEventElapsedTime(milliseconds, start, end);
}

static CudaMemLocation location_of(int device) {
    return (CudaMemLocation){device == CPU_DEVICE ? LOCATION_HOST : LOCATION_DEVICE, device};
}

CudaError cudaMemAdvise_v2(const void *pointer, size_t size, int advice, CudaMemLocation location) {
    (void)advice;
    return CALL(buffer_check_hint(pointer, size, location));
}

CudaError cudaMemAdvise(const void *pointer, size_t size, int advice, int device) {
    return cudaMemAdvise_v2(pointer, size, advice, location_of(device));
}

CudaError cudaMemPrefetchAsync_v2(const void *pointer, size_t size, CudaMemLocation location,
                                  unsigned flags, CudaStream *stream) {
    (void)flags;
    return CALL(stream_find(stream) ? buffer_check_hint(pointer, size, location)
                                    : cudaErrorInvalidResourceHandle);
}
ALIAS(cudaMemPrefetchAsync_v2, ptsz);

CudaError cudaMemPrefetchAsync(const void *pointer, size_t size, int device, CudaStream *stream) {
    return cudaMemPrefetchAsync_v2(pointer, size, location_of(device), 0, stream);
}
ALIAS(cudaMemPrefetchAsync, ptsz);

/* The names that older courses still use. */

CudaError cudaThreadSynchronize(void) {
    return cudaDeviceSynchronize();
}

CudaError cudaThreadExit(void) {
    return cudaDeviceReset();
}

CudaError cudaThreadSetLimit(int limit, size_t value) {
    return cudaDeviceSetLimit(limit, value);
}

CudaError cudaThreadGetLimit(size_t *value, int limit) {
    return cudaDeviceGetLimit(value, limit);
}

CudaError cudaThreadSetCacheConfig(int preference) {
    return cudaDeviceSetCacheConfig(preference);
}

CudaError cudaThreadGetCacheConfig(int *preference) {
    return cudaDeviceGetCacheConfig(preference);
}

#define ONLY_12 UNSUPPORTED
#define ONLY_13(name)
#include "cuda/cudart/unsupported.inc"
