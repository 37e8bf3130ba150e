#include "cuda/driver/assembling.h"

#include "frontend/sass/sass.h"
#include "scenario/machine_code.h"

static void read_machine_code(Loader *loader, void *context) {
    Function *function = context;
    Binary *binary = function->binary;
    const Disassembly *listing = binary->listing;
    if (!listing) {
        /* The GPU's own cubin is all that shows the effect of options that were not recorded. */
        bool lists_cubin = binary->images.lacks_options && binary->images.runs_cubin,
             is_long = !lists_cubin && is_long_assembly(binary->texts.items, binary->texts.count);
        Assembly assembly = {.texts = binary->texts.items,
                             .count = binary->texts.count,
                             .chip = machine_capability(&runtime.machine),
                             .entry = is_long ? function->kernel->entry : (Span){0}};
        binary->has_no_listing = !is_long;
        listing = disassembly_read(
            loader, lists_cubin ? assembler_list_cubin(loader, binary->images.cubin, assembly.chip)
                                : assemble(loader, &assembly));
        binary->has_no_listing = false;
        binary->listing = is_long ? NULL : listing;
    }
    const Kernel *kernel = sass_kernel(loader, listing, function->kernel);
    function->machine_code = lower_kernel(loader->arena, kernel);
    function->registers = kernel->machine->registers;
    function->listing = listing->text;
    function->machine_kernel = kernel;
}

void find_machine_code(Function *function) {
    Board *board = runtime.session.board;
    Error error;
    if (!board->settings.budget || board->settings.keeps_ptx || function->binary->has_no_listing ||
        *machine_code_obstacle(&runtime.machine, false).text)
        return;
    if (*missing_assembler(&runtime.arena).text)
        board->lacks_assembler = true;
    else if (!attempt(&runtime.arena, &error, read_machine_code, function))
        say("%s timed as PTX: %s",
            function->binary->has_no_listing
                ? phrase("%s and the other kernels of its file are", function->kernel->name).text
                : phrase("%s is", function->kernel->name).text,
            error.message);
}
