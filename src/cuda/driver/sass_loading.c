#include "cuda/driver/sass_loading.h"

#include "frontend/sass/sass.h"
#include "scenario/machine_code.h"

static void read_machine_code(ErrorContext *errors, void *context) {
    CudaFunction *function = context;
    CudaModule *binary = function->binary;
    const Disassembly *listing = binary->listing;
    if (!listing) {
        /* The GPU's own cubin is all that shows the effect of options that were not recorded. */
        bool lists_cubin = binary->images.lacks_options && binary->images.runs_cubin,
             is_long = !lists_cubin &&
                       assembler_prefers_one_kernel(binary->texts.items, binary->texts.count);
        Assembly assembly = {.texts = binary->texts.items,
                             .count = binary->texts.count,
                             .chip = gpu_capability(&cuda_context.gpu),
                             .entry = is_long ? function->kernel->entry : (Span){0}};
        binary->has_no_listing = !is_long;
        listing = disassembly_read(
            errors, lists_cubin ? assembler_list_cubin(errors, binary->images.cubin, assembly.chip)
                                : assembler_list_ptx(errors, &assembly));
        binary->has_no_listing = false;
        binary->listing = is_long ? NULL : listing;
    }
    const Kernel *kernel = sass_kernel(errors, listing, function->kernel);
    function->sass_code = lower_kernel(errors->arena, kernel);
    function->registers = kernel->sass->registers;
    function->listing = listing->text;
    function->sass_kernel = kernel;
}

void sass_loading_try(CudaFunction *function) {
    ControlBlock *control = cuda_context.session.control;
    Error error;
    if (!control->settings.budget || control->settings.times_ptx ||
        function->binary->has_no_listing || *assembler_gpu_obstacle(&cuda_context.gpu, false).text)
        return;
    if (*assembler_missing_tool(&cuda_context.arena).text)
        control->lacks_assembler = true;
    else if (!error_try(&cuda_context.arena, &error, read_machine_code, function))
        message_print(
            "%s timed as PTX: %s",
            function->binary->has_no_listing
                ? phrase("%s and the other kernels of its file are", function->kernel->name).text
                : phrase("%s is", function->kernel->name).text,
            error.message);
}
