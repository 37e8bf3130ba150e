/* What a program can ask and set about a kernel. */
#include "cuda/driver/modules.h"
#include "simt/refusal.h"
#include "toolkit/cubin.h"

enum { LAST_PREFERENCE = 3, WHOLE_CARVEOUT = 100 };

/* A handle is the stub's own address. */
CudaError __cudaGetKernel(const void **kernel, const void *function) {
    return RETURN_THROUGH(kernel, function);
}

CudaError cudaGetKernel(const void **kernel, const void *function) {
    return CALL(object_find(OBJECT_FUNCTION, address_of(function))
                    ? RETURN_THROUGH(kernel, function)
                    : cudaErrorInvalidDeviceFunction);
}

CudaError cudaFuncGetName(const char **name, const void *function) {
    const CudaFunction *found = NULL;
    return CALL((found = object_find(OBJECT_FUNCTION, address_of(function)))
                    ? RETURN_THROUGH(name, found->name.at)
                    : cudaErrorInvalidDeviceFunction);
}

int64_t most_dynamic_shared(const CudaFunction *function) {
    return function->most_dynamic_shared >= 0
               ? function->most_dynamic_shared
               : refusal_shared_limit(&cuda_context.gpu, false) - function->kernel->dynamic_shared;
}

static int most_threads(Launch launch) {
    const GpuConfig *gpu = launch.gpu;
    launch.threads[0] = launch.kernel->most_threads
                            ? MIN(launch.kernel->most_threads, gpu->limits.block_threads)
                            : gpu->limits.block_threads;
    while (launch.threads[0] > gpu->warp_size &&
           launch_occupancy(&launch).allowed[LIMITER_REGISTERS] == 0)
        launch.threads[0] -= gpu->warp_size;
    return (int)launch.threads[0];
}

/* Only machine code has spills. */
static int64_t local_bytes(const CudaFunction *function) {
    const Kernel *kernel = function->kernel;
    return function->sass_kernel
               ? function->sass_kernel->local_bytes
               : MAX(kernel->local_bytes,
                     cubin_frame_bytes(function->binary->images.cubin, kernel->entry));
}

static CudaError give_attributes(CudaFuncAttributes *attributes, const void *stub) {
    CudaFunction *function = NULL;
    CudaError status = function_find(stub, &function);
    if (status)
        return status;
    const Kernel *kernel = function->kernel;
    Launch launch = function_default_launch(function);
    CudaFuncAttributes found = {.sharedSizeBytes = kernel->symbols.shared_bytes,
                                .localSizeBytes = local_bytes(function),
                                .maxThreadsPerBlock = most_threads(launch),
                                .numRegs = (int)launch.registers,
                                .ptxVersion = function->binary->images.ptx_capability,
                                .binaryVersion = properties_capability(),
                                .maxDynamicSharedSizeBytes = (int)most_dynamic_shared(function),
                                .preferredShmemCarveout = function->carveout};
    EACH (const Symbol, symbol, kernel->symbols.list)
        found.constSizeBytes += symbol->is_constant ? symbol_bytes(symbol) : 0;
    /* Each version of CUDA has another number of spare fields after these. */
    if (attributes)
        memcpy(attributes, &found, offsetof(CudaFuncAttributes, reserved));
    return attributes ? cudaSuccess : cudaErrorInvalidValue;
}

CudaError cudaFuncGetAttributes(CudaFuncAttributes *attributes, const void *function) {
    return CALL(give_attributes(attributes, function));
}

static CudaError set_attribute(const void *stub, int attribute, int value) {
    CudaFunction *function = NULL;
    CudaError status = function_find(stub, &function);
    if (status)
        return status;
    int64_t most = refusal_shared_limit(&cuda_context.gpu, true) - function->kernel->dynamic_shared;
    if (attribute == ATTRIBUTE_MAX_DYNAMIC_SHARED && (value < 0 || value > most))
        return message_refuse(cudaErrorInvalidValue,
                              "this kernel can have up to %s of dynamic shared memory on the %s",
                              phrase_count(most, "byte").text, cuda_context.gpu.name);
    if (attribute == ATTRIBUTE_SHARED_CARVEOUT && (value < -1 || value > WHOLE_CARVEOUT))
        return cudaErrorInvalidValue;
    if (attribute != ATTRIBUTE_MAX_DYNAMIC_SHARED && attribute != ATTRIBUTE_SHARED_CARVEOUT)
        return message_unsupported("for clusters");
    *(attribute == ATTRIBUTE_SHARED_CARVEOUT ? &function->carveout
                                             : &function->most_dynamic_shared) = value;
    return cudaSuccess;
}

CudaError cudaFuncSetAttribute(const void *function, int attribute, int value) {
    return CALL(set_attribute(function, attribute, value));
}

/* A GPU is free to ignore these preferences, and this one does. */
static CudaError check_preference(const void *stub, int preference) {
    return !object_find(OBJECT_FUNCTION, address_of(stub)) ? cudaErrorInvalidDeviceFunction
           : (unsigned)preference <= LAST_PREFERENCE       ? cudaSuccess
                                                           : cudaErrorInvalidValue;
}

CudaError cudaFuncSetCacheConfig(const void *function, int preference) {
    return CALL(check_preference(function, preference));
}

CudaError cudaFuncSetSharedMemConfig(const void *function, int preference) {
    return CALL(check_preference(function, preference));
}

static int resident_blocks(const CudaFunction *function, int threads, size_t shared_bytes) {
    Launch launch = function_default_launch(function);
    if (threads > most_threads(launch) ||
        shared_bytes > (size_t)MAX(most_dynamic_shared(function), 0))
        return 0;
    launch.threads[0] = threads;
    launch.shared_bytes = (int64_t)shared_bytes;
    return launch_occupancy(&launch).blocks;
}

static CudaError give_blocks(int *blocks, const void *stub, int threads, size_t shared_bytes) {
    CudaFunction *function = NULL;
    CudaError status = threads > 0 ? function_find(stub, &function) : cudaErrorInvalidValue;
    return status ? status
                  : RETURN_THROUGH(blocks, resident_blocks(function, threads, shared_bytes));
}

CudaError cudaOccupancyMaxActiveBlocksPerMultiprocessor(int *blocks, const void *function,
                                                        int threads, size_t shared_bytes) {
    return CALL(give_blocks(blocks, function, threads, shared_bytes));
}

CudaError cudaOccupancyMaxActiveBlocksPerMultiprocessorWithFlags(int *blocks, const void *function,
                                                                 int threads, size_t shared_bytes,
                                                                 unsigned flags) {
    return CALL(flags > 1 ? cudaErrorInvalidValue
                          : give_blocks(blocks, function, threads, shared_bytes));
}

static CudaError give_spare_shared(size_t *bytes, const void *stub, int blocks, int threads) {
    CudaFunction *function = NULL;
    CudaError status =
        threads > 0 && blocks > 0 ? function_find(stub, &function) : cudaErrorInvalidValue;
    if (status || resident_blocks(function, threads, 0) < blocks)
        return status ? status : cudaErrorInvalidValue;
    size_t most = 0;
    for (size_t step = MAX_SHARED_BYTES; step; step /= 2)
        most += resident_blocks(function, threads, most + step) >= blocks ? step : 0;
    return RETURN_THROUGH(bytes, most);
}

CudaError cudaOccupancyAvailableDynamicSMemPerBlock(size_t *bytes, const void *function, int blocks,
                                                    int threads) {
    return CALL(give_spare_shared(bytes, function, blocks, threads));
}
