/* The calls that launch a kernel, and the reasons for which a GPU turns one down. */
#include "cuda/driver/launch_errors.h"
#include "cuda/driver/launching.h"
#include "cuda/driver/streams.h"
#include "simt/refusal.h"

#include <stdlib.h>

/* The arguments of a <<< >>> may themselves launch kernels. */
enum { MOST_NESTED = 16 };
static _Thread_local CudaLaunchConfig pushed[MOST_NESTED];
static _Thread_local const void *pushed_from[MOST_NESTED];
static _Thread_local int pushed_count;
/* The host's code with the <<< >>> whose launch comes next, or null. */
static _Thread_local const void *popped_from;

unsigned __cudaPushCallConfiguration(Dim3 blocks, Dim3 threads, size_t shared_bytes,
                                     CudaStream *stream) {
    if (pushed_count == MOST_NESTED)
        return CALL(message_unsupported("within the arguments of 16 other launches"));
    pushed_from[pushed_count] = __builtin_return_address(0);
    pushed[pushed_count++] = (CudaLaunchConfig){blocks, threads, shared_bytes, .stream = stream};
    return 0;
}

CudaError __cudaPopCallConfiguration(Dim3 *blocks, Dim3 *threads, size_t *shared_bytes,
                                     void *stream) {
    if (pushed_count == 0)
        return CALL(cudaErrorMissingConfiguration);
    const CudaLaunchConfig *config = &pushed[--pushed_count];
    popped_from = pushed_from[pushed_count];
    *blocks = config->gridDim;
    *threads = config->blockDim;
    *shared_bytes = config->dynamicSmemBytes;
    *(CudaStream **)stream = config->stream;
    return cudaSuccess;
}

static CudaError check_launch(CudaFunction *function, const Launch *launch) {
    static const CudaError statuses[] = {[REFUSAL_BLOCK] = cudaErrorInvalidConfiguration,
                                         [REFUSAL_GRID] = cudaErrorInvalidConfiguration,
                                         [REFUSAL_BOUNDS] = cudaErrorInvalidValue,
                                         [REFUSAL_REGISTERS] = cudaErrorLaunchOutOfResources,
                                         [REFUSAL_SHARED] = cudaErrorInvalidValue,
                                         [REFUSAL_COOPERATIVE] = cudaErrorCooperativeLaunchTooLarge,
                                         [REFUSAL_UNCOOPERATIVE] = cudaErrorNotSupported};
    Refusal refusal = launch_refusal(launch, function->most_dynamic_shared >= 0);
    if (refusal.kind == REFUSAL_KERNEL) {
        Error error;
        error_set(&error, refusal.place, "%s; choose another GPU with --gpu", refusal.reason.text);
        return function_mark_unrunnable(function, cudaErrorNoKernelImageForDevice, &error);
    }
    if (!refusal.kind && launch->shared_bytes > most_dynamic_shared(function))
        refusal =
            (Refusal){REFUSAL_SHARED,
                      .reason = phrase(
                          "it asks for more shared memory than cudaFuncSetAttribute allowed it")};
    if (refusal.kind && message_is_first(phrase("%p %d", (void *)function, refusal.kind).text))
        message_print("the launch of %s gives %s: %s", launch->kernel->name,
                      cudaGetErrorName(statuses[refusal.kind]), refusal.reason.text);
    return statuses[refusal.kind];
}

static CudaError try_launch(const CudaLaunchConfig *config, const void *stub, void **arguments,
                            bool is_cooperative) {
    CudaFunction *function = NULL;
    CudaStream *stream = stream_find(config->stream);
    CudaError status = stream ? function_find(stub, &function) : cudaErrorInvalidResourceHandle;
    if (status)
        return status;
    Launch launch = function_default_launch(function);
    const Kernel *kernel = launch.kernel;
    memcpy(launch.blocks, (int64_t[]){config->gridDim.x, config->gridDim.y, config->gridDim.z},
           sizeof launch.blocks);
    memcpy(launch.threads, (int64_t[]){config->blockDim.x, config->blockDim.y, config->blockDim.z},
           sizeof launch.threads);
    launch.shared_bytes = (int64_t)MIN(config->dynamicSmemBytes, INT32_MAX);
    launch.is_cooperative = launch.may_sync_grid = is_cooperative;
    if (!arguments && kernel->parameters.count)
        return cudaErrorInvalidValue;
    /* After a fault that the host has not seen yet, a GPU takes launches and runs none. */
    if ((status = check_launch(function, &launch)) || cuda_context.pending_error)
        return status;
    uint8_t *parameters = calloc(kernel->parameter_bytes + 1, 1);
    if (!parameters)
        return cudaErrorMemoryAllocation;
    for (int i = 0; i < kernel->parameters.count; i++)
        memcpy(parameters + kernel->parameters.items[i].offset, arguments[i],
               kernel->parameters.items[i].bytes);
    launch.parameters = parameters;
    status = run_in_series(function, &launch, stream);
    free(parameters);
    return status;
}

/* The board names the kernel meanwhile, in case the program is ended in it. */
static CudaError launch(const CudaLaunchConfig *config, const void *stub, void **arguments,
                        bool is_cooperative) {
    ControlBlock *control = cuda_context.session.control;
    const CudaFunction *function = object_find(OBJECT_FUNCTION, address_of(stub));
    const void *caller = popped_from;
    popped_from = NULL;
    Phrase name = !function          ? phrase("a function that is no kernel")
                  : function->kernel ? phrase("%s", function->kernel->name)
                                     : demangle_plain(function->name);
    snprintf(control->running_kernel, sizeof control->running_kernel, "%.255s", name.text);
    CudaError status = try_launch(config, stub, arguments, is_cooperative);
    *control->running_kernel = '\0';
    /* A kernel that Warploom cannot run is no fault of the program's. */
    if (status && caller && !(function && function->problem))
        launch_errors_note(name.text, status, caller);
    return status;
}

#define LAUNCHING(name, is_cooperative)                                                            \
    CudaError name(const void *function, Dim3 blocks, Dim3 threads, void **arguments,              \
                   size_t shared_bytes, CudaStream *stream) {                                      \
        return CALL(launch(&(CudaLaunchConfig){blocks, threads, shared_bytes, .stream = stream},   \
                           function, arguments, is_cooperative));                                  \
    }                                                                                              \
    ALIAS(name, ptsz)

LAUNCHING(__cudaLaunchKernel, false);
LAUNCHING(cudaLaunchKernel, false);
LAUNCHING(cudaLaunchCooperativeKernel, true);

/* The other attributes are hints. */
static CudaError launch_as_configured(const CudaLaunchConfig *config, const void *stub,
                                      void **arguments) {
    if (!config)
        return cudaErrorInvalidValue;
    bool is_cooperative = false;
    for (unsigned i = 0; i < config->numAttrs; i++) {
        const CudaLaunchAttribute *attribute = &config->attrs[i];
        const Dim3 *cluster = &attribute->val.clusterDim;
        is_cooperative |= attribute->id == LAUNCH_COOPERATIVE && attribute->val.cooperative;
        if (attribute->id == LAUNCH_CLUSTER && cluster->x * cluster->y * cluster->z > 1)
            return message_unsupported("with clusters");
        if (attribute->id == LAUNCH_EVENT || attribute->id == LAUNCH_BEGUN_EVENT)
            return message_unsupported("with an event");
    }
    return launch(config, stub, arguments, is_cooperative);
}

CudaError cudaLaunchKernelExC(const CudaLaunchConfig *config, const void *function,
                              void **arguments) {
    return CALL(launch_as_configured(config, function, arguments));
}
ALIAS(cudaLaunchKernelExC, ptsz);
