/* What libcudart.so.13 has, and libcudart.so.12 lacks or declares otherwise. */
#include "cuda/driver/regions.h"
#include "cuda/driver/streams.h"

const int RUNTIME_MAJOR = 13;

Status cudaGetDeviceProperties(void *properties, int device) {
    return CALL_ALWAYS(device_properties(properties, device));
}

Status cudaMemAdvise(const void *pointer, size_t size, int advice, MemoryLocation location) {
    (void)advice;
    return CALL(check_hint(pointer, size, location));
}

Status cudaMemPrefetchAsync(const void *pointer, size_t size, MemoryLocation location,
                            unsigned flags, Stream *stream) {
    (void)flags;
    return CALL(stream_of(stream) ? check_hint(pointer, size, location)
                                  : cudaErrorInvalidResourceHandle);
}
ALSO(cudaMemPrefetchAsync, ptsz);

#define ONLY_12(name)
#define ONLY_13 UNSUPPORTED
#include "cuda/cudart/unsupported.inc"
