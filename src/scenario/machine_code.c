#include "scenario/machine_code.h"

#include "frontend/sass/sass.h"
#include "host/source.h"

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
    /* The listing lies in the cache, so an error points at the setting instead. */
    Error error;
    if (!error_try(errors->arena, &error, read_listing, &job))
        error_raise(errors, value, "%s", error.message);
    return job.kernel;
}
