#include "cuda/driver/modules.h"

#include "cuda/driver/buffers.h"
#include "cuda/driver/sass_loading.h"
#include "frontend/ptx/module.h"
#include "gpu/heap.h"
#include "simt/link.h"
#include "toolkit/cubin.h"

struct DeviceVariable {
    DriverObject
        object; /* by the address of its shadow on the host, which for a managed one is a pointer */
    CudaModule *binary;
    Span name;
    const Kernel *holder; /* as ptx_module_variable gives it */
    int symbol;
    Allocation *allocation;
    int linked_after; /* so many resets */
};

static CudaModule *binaries;

void **__cudaRegisterFatBinary(void *wrapper) {
    call_begin(__func__);
    CudaModule *binary = NEW(&cuda_context.arena, CudaModule, 1);
    *binary = (CudaModule){wrapper, .next = binaries};
    binaries = binary;
    call_end(cudaSuccess);
    return (void **)binary;
}

void __cudaRegisterFatBinaryEnd(void **binary) {
    (void)binary;
}

/* Its library may be about to leave, with the pointers to its managed variables. */
void __cudaUnregisterFatBinary(void **binary) {
    call_begin(__func__);
    ((CudaModule *)binary)->managed.count = 0;
    call_end(cudaSuccess);
}

static Span kept(const char *name) {
    return span_literal(arena_format(&cuda_context.arena, "%s", name));
}

/* Every file that uses a template has a copy of its kernel, and the linker leaves them one stub. */
void __cudaRegisterFunction(void **binary, const char *host, const char *device, const char *name,
                            int thread_limit, void *thread, void *block, void *threads,
                            void *blocks, const int *warp_size) {
    (void)device, (void)thread_limit, (void)thread, (void)block, (void)threads, (void)blocks,
        (void)warp_size;
    call_begin(__func__);
    CudaFunction *function = object_new(OBJECT_FUNCTION, sizeof *function, address_of(host), 1);
    *function = (CudaFunction){function->object, (CudaModule *)binary, kept(name),
                               .most_dynamic_shared = -1, .carveout = -1};
    call_end(cudaSuccess);
}

static DeviceVariable *add_variable(void **binary, const void *host, const char *name) {
    DeviceVariable *variable = object_new(OBJECT_VARIABLE, sizeof *variable, address_of(host), 1);
    *variable = (DeviceVariable){variable->object, (CudaModule *)binary, .name = kept(name)};
    return variable;
}

void __cudaRegisterVar(void **binary, const char *host, const char *device, const char *name,
                       int is_extern, size_t size, int is_constant, int is_global) {
    (void)device, (void)is_extern, (void)size, (void)is_constant, (void)is_global;
    call_begin(__func__);
    add_variable(binary, host, name);
    call_end(cudaSuccess);
}

void __cudaRegisterManagedVar(void **binary, void **host, const char *device, const char *name,
                              int is_extern, size_t size, int is_constant, int is_global) {
    (void)device, (void)is_extern, (void)size, (void)is_constant, (void)is_global;
    call_begin(__func__);
    DeviceVariable *variable = add_variable(binary, (const void *)host, name);
    *APPEND(&cuda_context.arena, ((CudaModule *)binary)->managed) = variable;
    call_end(cudaSuccess);
}

static const Symbol *symbol_of(ErrorContext *errors, DeviceVariable *variable) {
    if (!variable->holder)
        variable->holder = ptx_module_variable(errors, variable->binary->module, variable->name,
                                               &variable->symbol);
    if (!variable->holder)
        error_raise(errors, (Span){0}, "the program's PTX has no variable '%s'",
                    demangle_plain(variable->name).text);
    return &variable->holder->symbols.list.items[variable->symbol];
}

/* All get their memory first, since one may point at another. Linking then finds it by its name. */
static void place_managed(ErrorContext *errors, void *context) {
    const CudaModule *binary = context;
    EACH (DeviceVariable *, each, binary->managed) {
        const Symbol *symbol = symbol_of(errors, *each);
        void **pointer = pointer_to((*each)->object.first);
        *pointer = (*each)->allocation ? *pointer : buffer_map_host_pages(symbol_bytes(symbol));
        CudaBuffer *buffer = *pointer ? object_find(OBJECT_BUFFER, address_of(*pointer)) : NULL;
        if (!*pointer ||
            (!buffer && !(buffer = buffer_wrap(BUFFER_VARIABLE, *pointer, symbol_bytes(symbol)))))
            error_raise_no_memory(errors);
        (*each)->allocation = buffer->allocation;
        buffer->allocation->name = symbol->declared;
    }
    EACH (DeviceVariable *, each, binary->managed) {
        const Allocation *allocation = (*each)->allocation;
        memset(allocation->bytes, 0, allocation->size);
        symbol_initialize((*each)->holder,
                          link_kernel(errors, &cuda_context.device->memory, (*each)->holder),
                          symbol_of(errors, *each), allocation->bytes);
    }
}

void restore_managed_variables(void) {
    Error error;
    for (CudaModule *binary = binaries; binary; binary = binary->next)
        if (binary->module && !error_try(&cuda_context.arena, &error, place_managed, binary))
            error_print(stderr, &error);
}

/* After separate compilation the linked fat binary has machine code alone, and the PTX is in those
 * of the objects. NVIDIA's own, for launches from a kernel, is left out. */
static void read_images(ErrorContext *errors, void *context) {
    CudaModule *binary = context;
    if (binary->has_images)
        return;
    const FatbinWrapper *wrapper = binary->wrapper;
    FatbinContents *whole = &binary->images;
    *whole = fatbin_read(errors, fatbin_at(wrapper->data), properties_capability(), "");
    binary->texts.count = 0;
    bool all_parts_run = true;
    for (const void *const *part = wrapper->version == 2 ? wrapper->filename_or_fatbins : NULL;
         part && *part; part++) {
        FatbinContents images = fatbin_read(errors, fatbin_at(*part), properties_capability(), "");
        if (!images.ptx || strstr(images.ptx->text, "cnpLaunchDevice"))
            continue;
        *APPEND(errors->arena, binary->texts) = span_of(images.ptx);
        whole->ptx_capability = images.ptx_capability;
        whole->lacks_options = images.lacks_options;
        all_parts_run &= images.can_run;
    }
    /* A driver links the objects anew if the linked code is for another GPU. */
    whole->can_run |= binary->texts.count && all_parts_run;
    if (binary->texts.count == 0 && whole->ptx)
        *APPEND(errors->arena, binary->texts) = span_of(whole->ptx);
    binary->has_images = true;
}

static void read_binary(ErrorContext *errors, void *context) {
    CudaModule *binary = context;
    if (binary->module)
        return;
    read_images(errors, binary);
    if (binary->texts.count == 0)
        error_raise(
            errors, (Span){0},
            "the program has only machine code, and no PTX. Build it again under 'warploom exec', "
            "as in "
            "\"warploom exec make -B\", or give nvcc -arch=sm_80 in place of -gencode");
    const Span *texts = binary->texts.items;
    binary->module = ptx_module_parse(errors, &(PtxModuleText){texts[0],
                                                               1,
                                                               {.source = texts[0].source},
                                                               NEW(errors->arena, Names, 1),
                                                               .linked = texts + 1,
                                                               binary->texts.count - 1});
    place_managed(errors, binary);
}

static CudaError complain(CudaError status, const Error *error) {
    fflush(stdout);
    error_print(stderr, error);
    session_refuse(&cuda_context.session, error->message);
    return status;
}

/* A GPU with no compute capability takes any code. A damaged binary is reported when it is read. */
static CudaError check_images(CudaModule *binary) {
    Error error;
    int capability = gpu_capability(&cuda_context.gpu);
    if (!capability || !error_try(&cuda_context.arena, &error, read_images, binary) ||
        binary->images.can_run)
        return cudaSuccess;
    return message_refuse(
        cudaErrorNoKernelImageForDevice,
        "the code was built for %s, and the %s has compute capability %s; give nvcc "
        "-arch=native, or choose another GPU with --gpu",
        binary->images.targets.text, cuda_context.gpu.name, cuda_context.gpu.capability);
}

/* The host calls this before it first touches a managed variable. */
char __cudaInitModule(void **binary) {
    Error error;
    call_begin(__func__);
    bool is_read = error_try(&cuda_context.arena, &error, read_binary, (void *)binary);
    return (char)!call_end(is_read ? cudaSuccess
                                   : complain(cudaErrorNoKernelImageForDevice, &error));
}

CudaError function_mark_unrunnable(CudaFunction *function, CudaError status, const Error *error) {
    Error named = *error;
    snprintf(named.message, sizeof named.message, "the kernel %.200s cannot run: %.700s",
             demangle_plain(function->name).text, error->message);
    return function->problem = complain(status, &named);
}

static void make_heap(ErrorContext *errors) {
    cuda_context.heap =
        memory_allocate(&cuda_context.device->memory,
                        heap_span((int64_t)cuda_context.limits[LIMIT_HEAP] + HEAP_UNIT));
    if (!cuda_context.heap)
        error_raise_no_memory(errors);
    cuda_context.heap->name = span_literal(HEAP_NAME);
}

static void prepare_function(ErrorContext *errors, void *context) {
    CudaFunction *function = context;
    read_binary(errors, function->binary);
    if (!function->kernel) {
        const Kernel *kernel = ptx_module_kernel(errors, function->binary->module, function->name);
        function->code = lower_kernel(errors->arena, kernel);
        function->registers = cubin_registers(function->binary->images.cubin, kernel->entry);
        function->kernel = kernel;
        sass_loading_try(function);
    }
    if (function->kernel->heap >= 0 && !cuda_context.heap)
        make_heap(errors);
    function->addresses = link_kernel(errors, &cuda_context.device->memory, function->kernel);
    function->linked_after = cuda_context.resets;
}

CudaError function_find(const void *stub, CudaFunction **found) {
    CudaFunction *function = *found = object_find(OBJECT_FUNCTION, address_of(stub));
    Error error;
    if (!function)
        return message_refuse(cudaErrorInvalidDeviceFunction, "%p is no kernel", stub);
    if (function->problem || (function->addresses && function->linked_after == cuda_context.resets))
        return function->problem;
    if (check_images(function->binary))
        return cudaErrorNoKernelImageForDevice;
    if (error_try(&cuda_context.arena, &error, prepare_function, function))
        return cudaSuccess;
    return function_mark_unrunnable(function,
                                    function->binary->texts.count ? cudaErrorNotSupported
                                                                  : cudaErrorNoKernelImageForDevice,
                                    &error);
}

Launch function_default_launch(const CudaFunction *function) {
    const SessionSettings *settings = &cuda_context.session.control->settings;
    int64_t stack =
        round_up((int64_t)cuda_context.limits[LIMIT_STACK] * STACK_GROWTH, FRAME_ALIGNMENT);
    return (Launch){
        &cuda_context.gpu,
        function->kernel,
        {1, 1, 1},
        {1, 1, 1},
        .addresses = function->addresses,
        .registers = settings->registers
                         ? settings->registers
                         : MIN(function->registers, cuda_context.gpu.limits.thread_registers),
        .max_instructions = settings->max_instructions,
        .limits_each_block = true,
        .stack_bytes = CLAMP(stack, DEFAULT_STACK_BYTES, MAX_STACK_BYTES),
        .output_bytes =
            (int64_t)CLAMP(cuda_context.limits[LIMIT_PRINTF], DEFAULT_OUTPUT_BYTES, INT32_MAX / 2)};
}

static void prepare_variable(ErrorContext *errors, void *context) {
    DeviceVariable *variable = context;
    read_binary(errors, variable->binary);
    symbol_of(errors, variable);
    Memory *memory = &cuda_context.device->memory;
    variable->allocation =
        memory_nearest(memory, link_kernel(errors, memory, variable->holder)[variable->symbol]);
    variable->linked_after = cuda_context.resets;
}

CudaError variable_find(const void *symbol, Allocation **allocation) {
    DeviceVariable *variable = object_find(OBJECT_VARIABLE, address_of(symbol));
    const CudaBuffer *managed = object_find(OBJECT_BUFFER, address_of(symbol));
    Error error;
    if (!variable && managed && managed->kind == BUFFER_VARIABLE)
        return RETURN_THROUGH(allocation, managed->allocation);
    if (!variable)
        return message_refuse(
            cudaErrorInvalidSymbol,
            "%p is no __device__ or __constant__ variable; pass the variable itself", symbol);
    if (!variable->allocation && check_images(variable->binary))
        return cudaErrorNoKernelImageForDevice;
    if ((!variable->allocation || variable->linked_after != cuda_context.resets) &&
        !error_try(&cuda_context.arena, &error, prepare_variable, variable))
        return complain(cudaErrorInvalidSymbol, &error);
    return RETURN_THROUGH(allocation, variable->allocation);
}

static CudaError describe_symbol(const void *symbol, void **address, size_t *size) {
    Allocation *allocation = NULL;
    CudaError status = variable_find(symbol, &allocation);
    return status || !allocation ? status
           : address             ? RETURN_THROUGH(address, pointer_to(allocation->address))
                                 : RETURN_THROUGH(size, (size_t)allocation->size);
}

CudaError cudaGetSymbolAddress(void **address, const void *symbol) {
    return CALL(describe_symbol(symbol, address, NULL));
}

CudaError cudaGetSymbolSize(size_t *size, const void *symbol) {
    return CALL(describe_symbol(symbol, NULL, size));
}
