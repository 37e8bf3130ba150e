/* The runtime API's calls that ask about a kernel or set its attributes, and its occupancy calls.
 */
#include "cuda/cudart/entry_point.h"
#include "cuda/driver/functions.h"

enum { LAST_PREFERENCE = 3 };

/* Our cudaKernel_t is just the address of the kernel's host stub. */
/* NOLINTNEXTLINE(bugprone-reserved-identifier): nvcc's code calls this name */
CUDA_API CudaError __cudaGetKernel(const void **kernel, const void *function) {
    return RETURN_THROUGH(kernel, function);
}

CUDA_API CudaError cudaGetKernel(const void **kernel, const void *function) {
    return CALL(object_find(OBJECT_FUNCTION, address_of(function))
                    ? RETURN_THROUGH(kernel, function)
                    : cudaErrorInvalidDeviceFunction);
}

CUDA_API CudaError cudaFuncGetName(const char **name, const void *function) {
    const CudaFunction *found = NULL;
    return CALL((found = object_find(OBJECT_FUNCTION, address_of(function)))
                    ? RETURN_THROUGH(name, found->name.at)
                    : cudaErrorInvalidDeviceFunction);
}

CUDA_API CudaError cudaFuncGetAttributes(CudaFuncAttributes *attributes, const void *function) {
    return CALL(function_get_attributes(attributes, function));
}

CUDA_API CudaError cudaFuncSetAttribute(const void *function, int attribute, int value) {
    return CALL(function_set_attribute(function, attribute, value));
}

/* CUDA allows a GPU to ignore these preferences, and ours does. */
static CudaError check_preference(const void *stub, int preference) {
    return !object_find(OBJECT_FUNCTION, address_of(stub)) ? cudaErrorInvalidDeviceFunction
           : (unsigned)preference <= LAST_PREFERENCE       ? cudaSuccess
                                                           : cudaErrorInvalidValue;
}

CUDA_API CudaError cudaFuncSetCacheConfig(const void *function, int preference) {
    return CALL(check_preference(function, preference));
}

CUDA_API CudaError cudaFuncSetSharedMemConfig(const void *function, int preference) {
    return CALL(check_preference(function, preference));
}

CUDA_API CudaError cudaOccupancyMaxActiveBlocksPerMultiprocessor(int *blocks, const void *function,
                                                                 int threads, size_t shared_bytes) {
    return CALL(function_get_resident_blocks(blocks, function, threads, shared_bytes));
}

CUDA_API CudaError cudaOccupancyMaxActiveBlocksPerMultiprocessorWithFlags(
    int *blocks, const void *function, int threads, size_t shared_bytes, unsigned flags) {
    return CALL(flags > 1 ? cudaErrorInvalidValue
                          : function_get_resident_blocks(blocks, function, threads, shared_bytes));
}

CUDA_API CudaError cudaOccupancyAvailableDynamicSMemPerBlock(size_t *bytes, const void *function,
                                                             int blocks, int threads) {
    return CALL(function_get_spare_shared(bytes, function, blocks, threads));
}
