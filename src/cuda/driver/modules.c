#include "cuda/driver/modules.h"

#include "cuda/driver/buffers.h"
#include "cuda/driver/device_runtime.h"
#include "cuda/driver/messages.h"
#include "cuda/driver/properties.h"
#include "cuda/session/source_types.h"
#include "frontend/ptx/module.h"
#include "simt/link.h"

/* A __device__, __constant__ or __managed__ variable. */
struct DeviceVariable {
    /* Found by the address of its shadow, which is the host's variable of the same name. The shadow
     * of a managed variable is a pointer, which we set to the variable's memory. */
    DriverObject object;
    CudaModule *module;
    Span name;
    const Kernel *owner; /* a kernel that has the variable among its symbols; null until needed */
    int symbol;          /* the index there */
    Allocation *allocation;
    int linked_at_resets; /* `allocation` is stale if the context has been reset since */
};

static CudaModule *modules;

CudaModule *module_register(const FatbinWrapper *wrapper) {
    CudaModule *module = NEW(&cuda_context.arena, CudaModule, 1);
    *module = (CudaModule){.wrapper = wrapper, .next = modules};
    return modules = module;
}

void module_register_variable(CudaModule *module, const void *shadow, const char *name,
                              bool is_managed) {
    DeviceVariable *variable = object_new(OBJECT_VARIABLE, sizeof *variable, address_of(shadow), 1);
    *variable =
        (DeviceVariable){.object = variable->object,
                         .module = module,
                         .name = span_literal(arena_format(&cuda_context.arena, "%s", name))};
    if (is_managed)
        *APPEND(&cuda_context.arena, module->managed) = variable;
}

static const Symbol *symbol_of(ErrorContext *errors, DeviceVariable *variable) {
    if (!variable->owner)
        variable->owner =
            ptx_module_variable(errors, variable->module->ptx, variable->name, &variable->symbol);
    if (!variable->owner)
        error_raise(errors, (Span){0}, "the program's PTX has no variable '%s'",
                    demangle_plain(variable->name).text);
    return &variable->owner->symbols.list.items[variable->symbol];
}

/* Gives the module's managed variables their memory and their initial values. All get their memory
 * first, since one may point at another. The linker then finds each allocation by its name. */
static void place_managed(ErrorContext *errors, void *context) {
    const CudaModule *module = context;
    EACH (DeviceVariable *, each, module->managed) {
        const Symbol *symbol = symbol_of(errors, *each);
        void **pointer = pointer_to((*each)->object.first);
        *pointer = (*each)->allocation ? *pointer : buffer_map_host_pages(symbol_bytes(symbol));
        CudaBuffer *buffer = *pointer ? object_find(OBJECT_BUFFER, address_of(*pointer)) : NULL;
        if (!*pointer || (!buffer && !(buffer = buffer_wrap(BUFFER_VARIABLE, *pointer,
                                                            symbol_bytes(symbol), 0))))
            error_raise_no_memory(errors);
        (*each)->allocation = buffer->allocation;
        buffer->allocation->name = symbol->declared;
    }
    EACH (DeviceVariable *, each, module->managed) {
        const Allocation *allocation = (*each)->allocation;
        memset(allocation->bytes, 0, allocation->size);
        symbol_initialize((*each)->owner,
                          link_kernel(errors, &cuda_context.device->memory, (*each)->owner),
                          symbol_of(errors, *each), allocation->bytes);
    }
}

void modules_restore_managed_variables(void) {
    Error error;
    for (CudaModule *module = modules; module; module = module->next)
        if (module->ptx && !error_try(&cuda_context.arena, &error, place_managed, module))
            error_print(stderr, &error);
}

/* The program's cubin has NVIDIA's device runtime, so the machine code must be made anew. */
static void link_device_runtime(ErrorContext *errors, CudaModule *module) {
    bool is_needed = false;
    EACH (const Span, text, module->ptx_texts)
        is_needed |= device_runtime_is_needed(*text);
    if (!is_needed)
        return;
    Span runtime = device_runtime_ptx(errors);
    *APPEND(errors->arena, module->ptx_texts) = runtime;
    module->images.lacks_options = false;
}

/* Finds the module's PTX. After separate compilation the linked fat binary has only SASS, and the
 * PTX is in the fat binaries of the objects. We leave out the object of NVIDIA's device runtime. */
static void read_images(ErrorContext *errors, void *context) {
    CudaModule *module = context;
    if (module->has_images)
        return;
    const FatbinWrapper *wrapper = module->wrapper;
    FatbinContents *whole = &module->images;
    *whole = fatbin_read(errors, fatbin_at(wrapper->data), properties_capability(), "");
    module->ptx_texts.count = 0;
    bool all_parts_run = true;
    for (const void *const *part = wrapper->version == 2 ? wrapper->filename_or_fatbins : NULL;
         part && *part; part++) {
        FatbinContents images = fatbin_read(errors, fatbin_at(*part), properties_capability(), "");
        if (!images.ptx || strstr(images.ptx->text, "cnpLaunchDevice"))
            continue;
        *APPEND(errors->arena, module->ptx_texts) = span_of(images.ptx);
        whole->ptx_capability = images.ptx_capability;
        whole->lacks_options = images.lacks_options;
        whole->stands_in |= images.stands_in;
        all_parts_run &= images.can_run;
    }
    /* NVIDIA's driver links the objects anew if the linked code is for another GPU. */
    whole->can_run |= module->ptx_texts.count && all_parts_run;
    if (module->ptx_texts.count == 0 && whole->ptx)
        *APPEND(errors->arena, module->ptx_texts) = span_of(whole->ptx);
    link_device_runtime(errors, module);
    module->has_images = true;
}

void module_load(ErrorContext *errors, void *context) {
    CudaModule *module = context;
    if (module->ptx)
        return;
    read_images(errors, module);
    if (module->ptx_texts.count == 0)
        error_raise(
            errors, (Span){0},
            "the program has only machine code, and no PTX. Build it again under 'warploom exec', "
            "as in \"warploom exec make -B\", or give nvcc -arch=sm_80 in place of -gencode");
    const Span *ptx_texts = module->ptx_texts.items;
    module->ptx = ptx_module_parse(
        errors, &(PtxModuleText){.text = ptx_texts[0],
                                 .line = 1,
                                 .place = {.source = ptx_texts[0].source},
                                 .constants = NEW(errors->arena, Names, 1),
                                 .compiler_log = cuda_context.session.compiler_log,
                                 .debug = source_types_find(errors, &cuda_context.session,
                                                            ptx_texts, module->ptx_texts.count),
                                 .linked = ptx_texts + 1,
                                 .linked_count = module->ptx_texts.count - 1});
    place_managed(errors, module);
}

CudaError module_report_failure(CudaError status, const Error *error) {
    fflush(stdout);
    error_print(stderr, error);
    session_refuse(&cuda_context.session, error->message);
    return status;
}

/* A GPU with no compute capability takes any code. One that is older than nvcc's default target
 * takes code for that, unless the user has asked for it. module_load reports a damaged fat binary.
 */
CudaError module_check_images(CudaModule *module) {
    Error error;
    int capability = gpu_capability(&cuda_context.gpu);
    if (!capability || !error_try(&cuda_context.arena, &error, read_images, module))
        return cudaSuccess;
    const FatbinContents *images = &module->images;
    TargetChooser chooser = cuda_context.session.control->target_chooser;
    if (images->stands_in && chooser == TARGET_BY_BUILD && message_is_first("stands in"))
        message_print(
            "the code was built for %s, which a real %s would refuse; it runs here, since "
            "that is the default of its nvcc",
            images->targets.text, cuda_context.gpu.name);
    if (images->can_run && !(images->stands_in && chooser == TARGET_BY_USER))
        return cudaSuccess;
    return message_refuse(
        cudaErrorNoKernelImageForDevice,
        "the code was built for %s, and the %s has compute capability %s; give nvcc "
        "-arch=native, or choose another GPU with --gpu",
        images->targets.text, cuda_context.gpu.name, cuda_context.gpu.capability);
}

static void link_variable(ErrorContext *errors, void *context) {
    DeviceVariable *variable = context;
    module_load(errors, variable->module);
    symbol_of(errors, variable);
    Memory *memory = &cuda_context.device->memory;
    variable->allocation =
        memory_nearest(memory, link_kernel(errors, memory, variable->owner)[variable->symbol]);
    variable->linked_at_resets = cuda_context.resets;
}

CudaError modules_find_variable(const void *symbol, Allocation **allocation) {
    DeviceVariable *variable = object_find(OBJECT_VARIABLE, address_of(symbol));
    const CudaBuffer *managed = object_find(OBJECT_BUFFER, address_of(symbol));
    Error error;
    if (!variable && managed && managed->kind == BUFFER_VARIABLE)
        return RETURN_THROUGH(allocation, managed->allocation);
    if (!variable)
        return message_refuse(
            cudaErrorInvalidSymbol,
            "%p is no __device__ or __constant__ variable; pass the variable itself", symbol);
    if (!variable->allocation && module_check_images(variable->module))
        return cudaErrorNoKernelImageForDevice;
    if ((!variable->allocation || variable->linked_at_resets != cuda_context.resets) &&
        !error_try(&cuda_context.arena, &error, link_variable, variable))
        return module_report_failure(cudaErrorInvalidSymbol, &error);
    return RETURN_THROUGH(allocation, variable->allocation);
}
