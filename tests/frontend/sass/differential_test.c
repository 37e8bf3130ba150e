/* Compares the values that SASS computes with the values of its PTX, on library.cu and on random
 * kernels.
 *
 * Floats may differ a little, since an approximate instruction of PTX is several in machine code.
 * All other results must have the same bits. */
#include "frontend/ptx/module.h"
#include "frontend/sass/random_ptx.h"
#include "frontend/sass/sass.h"
#include "host/source.h"
#include "simt/link.h"
#include "toolkit/assembler.h"

#include <math.h>

enum {
    THREADS = 64,
    BLOCKS = 4,
    WORDS_IN = 3 * THREADS * BLOCKS,
    WORDS_OUT = 2 * THREADS * BLOCKS,
    PARAMETER_WORDS = 4096,
    MOST_ULPS = 4
};

typedef struct {
    int chip;
    const char *flags;
} Build;

static const Build BUILDS[] = {
    {89, ""}, {80, ""}, {75, "-use_fast_math -DFAST"}, {90, ""}, {70, ""}};

typedef struct {
    GpuConfig gpu;
    const char *ptx;
    int chip, kernels;
    Phrase differences;
} Comparison;

static uint64_t random_bits(Random *random) {
    return hash_mix(hash_mix(random_below(random, INT32_MAX), 1), random_below(random, INT32_MAX));
}

static uint64_t random_float(Random *random, Type type) {
    static const double special[] = {0,     1,      0.5,  2,     3,    INFINITY, NAN,
                                     1e-40, 1e-310, 3e38, 1e308, 88.5, 1e9,      0x1p31};
    double value = ldexp(random_below(random, 1 << 30), random_between(random, -34, -25));
    switch (random_below(random, 6)) {
    case 0: return random_bits(random);
    case 1: value = special[random_below(random, COUNT(special))]; break;
    default: break;
    }
    return type_number_to_bits(type, (Number){.real = random_below(random, 3) ? value : -value},
                               true);
}

static uint64_t random_input(Random *random, const char *name) {
    if (strstr(name, "f32_") || strstr(name, "f64_"))
        return random_float(random, strstr(name, "f32_") ? F32 : F64);
    uint64_t bits = random_bits(random), small = bits >> random_below(random, 64);
    return (uint64_t[]){
        bits, bits, small, -small, bit((int)(bits % 64)), bits % 3}[random_below(random, 6)];
}

typedef struct {
    uint64_t in[WORDS_IN], out[WORDS_OUT];
    const char *printed;
} KernelData;

static KernelData *run_kernel(ErrorContext *errors, const GpuConfig *gpu, const Kernel *kernel) {
    KernelData *words = NEW(errors->arena, KernelData, 1);
    Random random = {17};
    for (int i = 0; i < WORDS_IN; i++)
        words->in[i] = random_input(&random, kernel->name);
    Device *device = device_new(gpu, errors->error);
    Memory *memory = &device->memory;
    Allocation *in = memory_allocate(memory, sizeof words->in),
               *out = memory_allocate(memory, sizeof words->out);
    memcpy(memory_writable(memory, in, 0, in->size), words->in, sizeof words->in);
    uint64_t parameters[PARAMETER_WORDS] = {in->address, out->address};
    for (int i = 2; i < PARAMETER_WORDS; i++)
        parameters[i] = random_bits(&random);
    Launch launch = {.gpu = gpu,
                     .kernel = kernel,
                     .threads = {THREADS, 1, 1},
                     .blocks = {BLOCKS, 1, 1},
                     .parameters = (const uint8_t *)parameters,
                     .addresses = link_kernel(errors, memory, kernel),
                     .shared_bytes = 1024,
                     .max_instructions = 10000000,
                     .stack_bytes = DEFAULT_STACK_BYTES,
                     .output_bytes = 4096,
                     .may_sync_grid = true};
    LoweredCode code = lower_kernel(errors->arena, kernel);
    FunctionalResult work =
        functional_run(errors, &(FunctionalJob){memory, &code, &launch, .threads = 1});
    memcpy(words->out, out->bytes, sizeof words->out);
    words->printed =
        work.state.outcome == OUTCOME_FINISHED
            ? arena_string(errors->arena, work.printed.text, work.printed.bytes)
            : text_of("%s: %s", kernel->sass ? "machine code" : "PTX", work.state.message.text);
    device_free(device);
    return words;
}

static bool are_near(Type type, uint64_t a, uint64_t b) {
    a &= first_bits(type_bits(type));
    b &= first_bits(type_bits(type));
    double x = type_bits_to_double(type, a), y = type_bits_to_double(type, b);
    return isnan(x) || isnan(y) ? isnan(x) && isnan(y)
                                : MAX(a, b) - MIN(a, b) <= (is_half(type) ? 0 : MOST_ULPS);
}

static bool agree(const char *name, uint64_t a, uint64_t b) {
    Type type = *name == 'b' ? BF16 : *name == 'f' ? type_named((Span){NULL, name, 3}) : NO_TYPE;
    return a == b ||
           (type && are_near(type, a, b) && (!is_half(type) || are_near(type, a >> 16, b >> 16)));
}

static void compare_kernel(ErrorContext *errors, Comparison *job, const Kernel *ptx,
                           const Disassembly *listing) {
    const KernelData *expected = run_kernel(errors, &job->gpu, ptx),
                     *got = run_kernel(errors, &job->gpu, sass_kernel(errors, listing, ptx));
    int at = 0, written = 0;
    for (; at < WORDS_OUT && agree(ptx->name, expected->out[at], got->out[at]); at++)
        written += got->out[at] != 0;
    if (strcmp(expected->printed, got->printed) != 0)
        error_raise(errors, (Span){0}, "'%s' against '%s'", got->printed, expected->printed);
    if (at < WORDS_OUT)
        error_raise(errors, (Span){0}, "result %d is %lx, not %lx, of %lx, %lx and %lx", at,
                    got->out[at], expected->out[at], got->in[at % (WORDS_IN / 3)],
                    got->in[at % (WORDS_IN / 3) + WORDS_IN / 3],
                    got->in[at % (WORDS_IN / 3) + 2 * WORDS_IN / 3]);
    if (!written)
        error_raise(errors, (Span){0}, "all its results are 0");
}

typedef struct {
    Comparison *all;
    const PtxModule *module;
    const Disassembly *listing;
    Span entry;
} OneKernel;

static void try_kernel(ErrorContext *errors, void *context) {
    const OneKernel *job = context;
    compare_kernel(errors, job->all, ptx_module_kernel(errors, job->module, job->entry),
                   job->listing);
}

static void compare_module(ErrorContext *errors, void *context) {
    Comparison *job = context;
    Span text = span_of(source_from_bytes(errors, "test.ptx", job->ptx, strlen(job->ptx)));
    PtxModuleText module_text = {.text = text, .line = 1, .place = text, .constants = &(Names){0}};
    Assembly assembly = {.place = text, .texts = &text, .count = 1, .chip = job->chip};
    OneKernel one = {.all = job,
                     .module = ptx_module_parse(errors, &module_text),
                     .listing = disassembly_read(errors, assembler_list_ptx(errors, &assembly))};
    ck_assert_int_eq(one.listing->chip, job->chip);
    for (span_cut(&text, ".entry "); text.at; span_cut(&text, ".entry "), job->kernels++) {
        Arena *own = arena_scratch(errors->arena);
        Error error;
        one.entry = span_cut(&text, "(");
        if (!error_try(own, &error, try_kernel, &one)) {
            fprintf(stderr, "sm_%d, %.*s: %s\n", job->chip, QUOTE(one.entry), error.message);
            phrase_add(&job->differences, " %.*s", QUOTE(one.entry));
        }
        arena_free(own);
    }
}

static void assert_same_values(const char *ptx, int chip, int least_kernels) {
    Comparison job = {.ptx = ptx, .chip = chip};
    Error error;
    ck_assert(gpu_config_from_settings(
        &scratch, NULL, settings_of("gpu.preset=h100 gpu.sms=3 l2.bytes=0"), &job.gpu, &error));
    ck_assert_msg(error_try(&scratch, &error, compare_module, &job), "%s",
                  error_summary(&error).text);
    ck_assert_msg(!*job.differences.text, "these differ:%s", job.differences.text);
    ck_assert_int_ge(job.kernels, least_kernels);
}

static void choose_tools(int chip) {
    if (chip < 75)
        setenv("PATH", text_of("%s/bin:%s", getenv("CUDA_12"), getenv("PATH")), 1);
}

START_TEST(library_has_the_values_of_its_ptx) {
    Build build = BUILDS[_i];
    choose_tools(build.chip);
    Output output =
        shell("cd \"$SOURCE/tests/frontend/sass\" && nvcc -ptx -arch=sm_%d %s library.cu -o "
              "\"$OLDPWD/library.ptx\"",
              build.chip, build.flags);
    ck_assert_msg(output.status == 0, "%.2000s", output.err);
    assert_same_values(read_text("library.ptx"), build.chip, 300);
}
END_TEST

START_TEST(random_kernels_have_the_values_of_their_ptx) {
    enum { KERNELS = 60 };
    const char *more = getenv("RANDOM_KERNELS");
    int count = more ? (int)strtol(more, NULL, 10) : KERNELS;
    choose_tools(BUILDS[_i].chip);
    assert_same_values(random_ptx(&(Random){(uint64_t)_i + 1}, count), BUILDS[_i].chip, count);
}
END_TEST

SUITE("differential") {
    if (!can_run("nvcc --version && nvdisasm --version",
                 "machine code against PTX, as there is no nvcc or no nvdisasm"))
        return;
    int builds = (int)COUNT(BUILDS) -
                 !can_run("\"$CUDA_12/bin/nvdisasm\" --version",
                          "machine code for sm_70, as CUDA_12 names no toolkit with nvdisasm");
    if (!runs_slow_variants("machine code for GPUs other than sm_80 and sm_89"))
        builds = 2;
    /* The build for sm_89 is skipped: sm_90 has everything that sm_89 adds to sm_80. */
    tcase_add_loop_test(tests, library_has_the_values_of_its_ptx, 1, builds);
    tcase_add_loop_test(tests, random_kernels_have_the_values_of_their_ptx, 0, builds);
}
