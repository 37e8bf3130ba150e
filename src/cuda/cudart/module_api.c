/* The calls by which nvcc's start-up code registers a program's device code, and those that look up
 * a registered variable. The handle of a fat binary is our CudaModule. */
#include "cuda/cudart/entry_point.h"
#include "cuda/driver/backlog.h"
#include "cuda/driver/functions.h"

/* NOLINTBEGIN(bugprone-reserved-identifier): nvcc's code calls these names */

CUDA_API CudaModule *__cudaRegisterFatBinary(const FatbinWrapper *wrapper) {
    context_enter(__func__);
    CudaModule *module = module_register(wrapper);
    context_leave();
    return module;
}

CUDA_API void __cudaRegisterFatBinaryEnd(UNUSED CudaModule *module) {
}

/* The module's library may be about to be unloaded, with the shadows of its managed variables.
 * This is also the first call that a program makes as it exits. */
CUDA_API void __cudaUnregisterFatBinary(CudaModule *module) {
    CALL_VOID((backlog_finish(), module->managed.count = 0));
}

CUDA_API void __cudaRegisterFunction(CudaModule *module, const char *stub,
                                     UNUSED const char *device, const char *name,
                                     UNUSED int thread_limit, UNUSED void *thread,
                                     UNUSED void *block, UNUSED void *threads, UNUSED void *blocks,
                                     UNUSED const int *warp_size) {
    CALL_VOID(function_register(module, stub, name));
}

CUDA_API void __cudaRegisterVar(CudaModule *module, const char *shadow, UNUSED const char *device,
                                const char *name, UNUSED int is_extern, UNUSED size_t size,
                                UNUSED int is_constant, UNUSED int is_global) {
    CALL_VOID(module_register_variable(module, shadow, name, false));
}

CUDA_API void __cudaRegisterManagedVar(CudaModule *module, void **shadow, UNUSED const char *device,
                                       const char *name, UNUSED int is_extern, UNUSED size_t size,
                                       UNUSED int is_constant, UNUSED int is_global) {
    CALL_VOID(module_register_variable(module, (const void *)shadow, name, true));
}

/* The host calls this before it first touches a managed variable. Returns 0 on an error. */
CUDA_API char __cudaInitModule(CudaModule *module) {
    Error error;
    return (char)!CALL_ALWAYS(error_try(&cuda_context.arena, &error, module_load, module)
                                  ? cudaSuccess
                                  : module_report_failure(cudaErrorNoKernelImageForDevice, &error));
}

/* NOLINTEND(bugprone-reserved-identifier) */

/* Stores the variable's address if `address` is given, and otherwise its size. */
static CudaError describe_symbol(const void *symbol, void **address, size_t *size) {
    Allocation *allocation = NULL;
    CudaError status = modules_find_variable(symbol, &allocation);
    return status || !allocation ? status
           : address             ? RETURN_THROUGH(address, pointer_to(allocation->address))
                                 : RETURN_THROUGH(size, (size_t)allocation->size);
}

CUDA_API CudaError cudaGetSymbolAddress(void **address, const void *symbol) {
    return CALL(describe_symbol(symbol, address, NULL));
}

CUDA_API CudaError cudaGetSymbolSize(size_t *size, const void *symbol) {
    return CALL(describe_symbol(symbol, NULL, size));
}
