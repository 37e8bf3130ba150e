/* What libcudart.so.12 has, and libcudart.so.13 lacks or declares otherwise. */
#define CUDA_MAJOR 12

#include "cuda/driver/regions.h"
#include "cuda/driver/streams.h"

const int RUNTIME_MAJOR = CUDA_MAJOR;

Status cudaGetDeviceProperties(void *properties, int device) {
    return CALL_ALWAYS(device_properties(properties, device));
}
ALSO(cudaGetDeviceProperties, v2);

Status cudaEventElapsedTime_v2(float *milliseconds, Event *start, Event *end) {
    return cudaEventElapsedTime(milliseconds, start, end);
}

static MemoryLocation location_of(int device) {
    return (MemoryLocation){device == CPU_DEVICE ? LOCATION_HOST : LOCATION_DEVICE, device};
}

Status cudaMemAdvise_v2(const void *pointer, size_t size, int advice, MemoryLocation location) {
    (void)advice;
    return CALL(check_hint(pointer, size, location));
}

Status cudaMemAdvise(const void *pointer, size_t size, int advice, int device) {
    return cudaMemAdvise_v2(pointer, size, advice, location_of(device));
}

Status cudaMemPrefetchAsync_v2(const void *pointer, size_t size, MemoryLocation location,
                               unsigned flags, Stream *stream) {
    (void)flags;
    return CALL(stream_of(stream) ? check_hint(pointer, size, location)
                                  : cudaErrorInvalidResourceHandle);
}
ALSO(cudaMemPrefetchAsync_v2, ptsz);

Status cudaMemPrefetchAsync(const void *pointer, size_t size, int device, Stream *stream) {
    return cudaMemPrefetchAsync_v2(pointer, size, location_of(device), 0, stream);
}
ALSO(cudaMemPrefetchAsync, ptsz);

/* The names that older courses still use. */

Status cudaThreadSynchronize(void) {
    return cudaDeviceSynchronize();
}

Status cudaThreadExit(void) {
    return cudaDeviceReset();
}

Status cudaThreadSetLimit(int limit, size_t value) {
    return cudaDeviceSetLimit(limit, value);
}

Status cudaThreadGetLimit(size_t *value, int limit) {
    return cudaDeviceGetLimit(value, limit);
}

Status cudaThreadSetCacheConfig(int preference) {
    return cudaDeviceSetCacheConfig(preference);
}

Status cudaThreadGetCacheConfig(int *preference) {
    return cudaDeviceGetCacheConfig(preference);
}

#define ONLY_12 UNSUPPORTED
#define ONLY_13(name)
#include "cuda/cudart/unsupported.inc"
