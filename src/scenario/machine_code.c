#include "scenario/machine_code.h"

#include "frontend/sass/sass.h"
#include "host/source.h"
#include "isa/matrices.h"

Phrase machine_code_obstacle(const Machine *machine, bool is_stored) {
    int chip = machine_capability(machine);
    if (!is_stored && (chip < FIRST_CHIP || chip > LAST_CHIP))
        return phrase(
            "machine code is for GPUs of compute capability 7.0 to 9.0, such as t4 or a100, "
            "and the %s has %s",
            machine->name, chip ? machine->capability : "none");
    if (machine->warp_size != MATRIX_LANES || machine->divergence != DIVERGENCE_INDEPENDENT)
        return phrase(
            "machine code needs a GPU with warps of %d threads and independent divergence, "
            "such as t4 or a100",
            MATRIX_LANES);
    return (Phrase){""};
}

typedef struct {
    Span listing;
    const Kernel *kernel;
} Translation;

static void read_listing(Loader *loader, void *context) {
    Translation *job = context;
    job->kernel = sass_kernel(loader, disassembly_read(loader, job->listing), job->kernel);
}

const Kernel *choose_code(Loader *loader, const Setting *setting, const Machine *machine,
                          const Kernel *ptx, const Span *texts, int count, Inputs *inputs) {
    if (!setting)
        return ptx;
    Span value = setting->value;
    bool is_stored = span_find(value, ".") || span_find(value, "/");
    if (!is_stored && !is_yes(loader, setting))
        return ptx;
    if (!ptx->entry.length)
        fail(loader, value,
             "machine code is made from a PTX module or a .cu file, not from the short form");
    Phrase obstacle = machine_code_obstacle(machine, is_stored);
    if (*obstacle.text)
        fail(loader, value, "%s", obstacle.text);
    Translation job = {.kernel = ptx};
    if (is_stored) {
        Source *source = source_read(loader, value);
        *APPEND(loader->arena, *inputs) = source;
        job.listing = span_of(source);
        read_listing(loader, &job);
        return job.kernel;
    }
    job.listing = assemble(
        loader, &(Assembly){.place = value,
                            .texts = texts,
                            .count = count,
                            .chip = machine_capability(machine),
                            .entry = is_long_assembly(texts, count) ? ptx->entry : (Span){0}});
    /* A place in the cache would tell the user nothing. */
    Error error;
    if (!attempt(loader->arena, &error, read_listing, &job))
        fail(loader, value, "%s", error.message);
    return job.kernel;
}
