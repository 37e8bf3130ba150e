#include "cuda/driver/sass_loading.h"

#include "cuda/driver/messages.h"
#include "frontend/sass/sass.h"
#include "toolkit/assembler.h"

static void read_sass(ErrorContext *errors, void *context) {
    CudaFunction *function = context;
    CudaModule *module = function->module;
    const Disassembly *listing = module->listing;
    if (!listing) {
        /* If the options of ptxas were not recorded, only the program's cubin shows their effect.
         */
        bool lists_cubin = module->images.lacks_options && module->images.runs_cubin,
             lists_one_kernel =
                 !lists_cubin &&
                 assembler_prefers_one_kernel(module->ptx_texts.items, module->ptx_texts.count);
        Assembly assembly = {.texts = module->ptx_texts.items,
                             .count = module->ptx_texts.count,
                             .chip = gpu_capability(&cuda_context.gpu),
                             .entry = lists_one_kernel ? function->kernel->entry : (Span){0}};
        /* If the listing of the whole module fails, the flag stays set. */
        module->cannot_disassemble = !lists_one_kernel;
        listing = disassembly_read(
            errors, lists_cubin ? assembler_list_cubin(errors, module->images.cubin, assembly.chip)
                                : assembler_list_ptx(errors, &assembly));
        module->cannot_disassemble = false;
        module->listing = lists_one_kernel ? NULL : listing;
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
        function->module->cannot_disassemble || function->kernel->is_debug_build ||
        *assembler_gpu_obstacle(&cuda_context.gpu, false).text)
        return;
    if (*assembler_missing_tool(&cuda_context.arena).text)
        control->lacks_assembler = true;
    else if (!error_try(&cuda_context.arena, &error, read_sass, function))
        message_print(
            "%s timed as PTX: %s",
            function->module->cannot_disassemble
                ? phrase("%s and the other kernels of its file are", function->kernel->name).text
                : phrase("%s is", function->kernel->name).text,
            error.message);
}
