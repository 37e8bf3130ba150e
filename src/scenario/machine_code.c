#include "scenario/machine_code.h"

#include "frontend/sass/sass.h"
#include "host/source.h"
#include "isa/matrices.h"

Phrase assembler_gpu_obstacle(const GpuConfig *gpu, bool is_stored) {
    int chip = gpu_capability(gpu);
    if (!is_stored && (chip < SASS_FIRST_CHIP || chip > SASS_LAST_CHIP))
        return phrase(
            "machine code is for GPUs of compute capability 7.0 to 9.0, such as t4 or a100, "
            "and the %s has %s",
            gpu->name, chip ? gpu->capability : "none");
    if (gpu->warp_size != MATRIX_LANES || gpu->divergence != DIVERGENCE_INDEPENDENT)
        return phrase(
            "machine code needs a GPU with warps of %d threads and independent divergence, "
            "such as t4 or a100",
            MATRIX_LANES);
    return (Phrase){""};
}

typedef struct {
    Span listing;
    const Kernel *kernel;
} ListingJob;

static void read_listing(ErrorContext *errors, void *context) {
    ListingJob *job = context;
    job->kernel = sass_kernel(errors, disassembly_read(errors, job->listing), job->kernel);
}

const Kernel *machine_code_choose(ErrorContext *errors, const Setting *setting,
                                  const GpuConfig *gpu, const Kernel *ptx, const Span *texts,
                                  int count, InputFiles *inputs) {
    if (!setting)
        return ptx;
    Span value = setting->value;
    bool is_stored = span_find(value, ".") || span_find(value, "/");
    if (!is_stored && !setting_is_yes(errors, setting))
        return ptx;
    if (!ptx->entry.length)
        error_raise(
            errors, value,
            "machine code is made from a PTX module or a .cu file, not from the short form");
    Phrase obstacle = assembler_gpu_obstacle(gpu, is_stored);
    if (*obstacle.text)
        error_raise(errors, value, "%s", obstacle.text);
    ListingJob job = {.kernel = ptx};
    if (is_stored) {
        Source *source = source_read(errors, value);
        *APPEND(errors->arena, *inputs) = source;
        job.listing = span_of(source);
        read_listing(errors, &job);
        return job.kernel;
    }
    job.listing = assembler_list_ptx(
        errors,
        &(Assembly){.place = value,
                    .texts = texts,
                    .count = count,
                    .chip = gpu_capability(gpu),
                    .entry = assembler_prefers_one_kernel(texts, count) ? ptx->entry : (Span){0}});
    /* A place in the cache would tell the user nothing. */
    Error error;
    if (!error_try(errors->arena, &error, read_listing, &job))
        error_raise(errors, value, "%s", error.message);
    return job.kernel;
}
