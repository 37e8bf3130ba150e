/* Each form of arithmetic in the PTX files that come with the tests, against add.f32: as an
 * instruction of a timed run, and as its bare loop over the lanes. */
#include "bench.h"

#include "frontend/ptx/module.h"
#include "host/clock.h"
#include "host/source.h"
#include "scenario/scenario.h"

#include <glob.h>
#include <math.h>
#include <stdlib.h>

enum { REPEATS = 2000, TRIES = 40, RUNS = 10 };

typedef struct {
    Span name;
    const Kernel *kernel;
    const LoweredOp *op;
    int rows;
    double in_run, bare; /* seconds */
} Timed;

typedef struct {
    const char *path;
    Span text, entry;
    const PtxModule *module;
    Names seen;
    LIST(Timed) forms;
} Survey;

/* Then it can stand in a kernel of its own. The others are plain moves. */
static bool reads_only_numbers(const Instruction *instruction) {
    EACH (const Operand, source, instruction->sources)
        if (source->kind != OPERAND_REGISTER && source->kind != OPERAND_CONSTANT)
            return false;
    return true;
}

static void add_kernel(ErrorContext *errors, void *context) {
    Survey *survey = context;
    const Kernel *kernel = ptx_module_kernel(errors, survey->module, survey->entry);
    LoweredCode code = lower_kernel(errors->arena, kernel);
    for (const LoweredOp *op = code.ops; op < code.ops + code.length; op++) {
        Span line = op->instruction->text;
        if (is_predicated(op->instruction) || !reads_only_numbers(op->instruction))
            continue;
        Span name = {line.source, line.at, (int)strcspn(line.at, " \t")};
        if (op->action != DO_COMPUTE || names_find(&survey->seen, name))
            continue;
        names_set(&survey->seen, errors->arena, name, survey->forms.count);
        *APPEND(errors->arena, survey->forms) =
            (Timed){name,     kernel,  op, code.vregs + code.constant_vregs + 4 * SPECIAL_COUNT,
                    INFINITY, INFINITY};
    }
}

static void read_module(ErrorContext *errors, void *context) {
    Survey *survey = context;
    survey->text = span_of(source_read(errors, span_literal(survey->path)));
    survey->module =
        ptx_module_parse(errors, &(PtxModuleText){survey->text, 1, survey->text,
                                                  NEW(errors->arena, Names, 1), .linked = NULL});
}

/* Each result goes to a row of its own, so that no value drifts to where the host is slow. */
static double time_bare(const Timed *form) {
    VectorRegister *rows = aligned_alloc(_Alignof(VectorRegister),
                                         (form->rows + 2 * MAX_VECTOR) * sizeof(VectorRegister));
    for (int i = 0; rows && i < form->rows * VREG_LANES; i++)
        rows[i / VREG_LANES].lane[i % VREG_LANES] = f32_bits(1.5F) + i % VREG_LANES;
    RegisterFiles frame = {{rows, rows, rows, rows}};
    LoweredOp op = *form->op;
    VregPair results[MAX_VECTOR];
    for (int i = 0; i < op.instruction->results.count; i++)
        results[i] =
            (VregPair){vreg_ref(RF_GENERAL, form->rows + 2 * i),
                       vreg_is_wide(op.results[i]) ? vreg_ref(RF_GENERAL, form->rows + 2 * i + 1)
                                                   : op.results[i].high};
    op.results = results;
    double started = clock_seconds();
    for (int call = 0; call < REPEATS; call++)
        op.compute(&op, &frame, UINT32_MAX);
    double seconds = (clock_seconds() - started) / REPEATS;
    free(rows);
    return seconds;
}

/* 32 warps repeat the instruction, on values that differ from lane to lane. */
static void write_run(FILE *out, const Timed *form) {
    fputs(
        "[gpu]\npreset = h100\nsms = 1\n[kernel]\nthreads = 1024\ncode =\n"
        " add.s32 bench_word, %tid.x, 0x3fc00000\n mov.b64 bench_pair, {bench_word, bench_word}\n",
        out);
    EACH (const Operand, source, form->op->instruction->sources) {
        if (source->kind != OPERAND_REGISTER)
            continue;
        Span name = form->kernel->registers.items[source->index].name;
        if (!span_find(name, " "))
            fprintf(out,
                    source->type == PRED            ? " setp.lt.s32 %.*s, %%laneid, 9\n"
                    : type_bytes(source->type) == 8 ? " mov.b64 %.*s, bench_pair\n"
                                                    : " mov.b32 %.*s, bench_word\n",
                    QUOTE(name));
    }
    Span line = form->op->instruction->text;
    fprintf(out, " .rept 2000\n %.*s\n .endr\n", line.length, line.at);
}

/* Infinite if the instruction cannot stand alone. */
static double time_in_run(const Timed *form) {
    char *text = NULL;
    size_t size = 0;
    FILE *out = open_memstream(&text, &size);
    write_run(out, form);
    fclose(out);
    Error error;
    Document *document = document_from_text("form.ini", text, size, &error);
    Scenario *scenario =
        document ? scenario_build(document, BASE_VARIANT, (Assignments){0}, &error) : NULL;
    Sim *sim = scenario ? scenario_start(scenario, &error) : NULL;
    double started = clock_seconds();
    if (sim)
        sim_run(sim, NEVER, INT64_MAX);
    double seconds = sim ? (clock_seconds() - started) / (double)sim_instructions(sim) : INFINITY;
    scenario_free(scenario);
    document_free(document);
    free(text);
    return seconds;
}

static int slower_first(const void *a, const void *b) {
    double first = ((const Timed *)a)->in_run, second = ((const Timed *)b)->in_run;
    return (second > first) - (second < first);
}

void bench_forms(void) {
    Arena arena = {0};
    Survey survey = {0};
    glob_t files = {0};
    Error error;
    static const char *const folders[] = {"tests/*", "tests/*/*", "scenarios/cuda"};
    for (size_t i = 0; i < COUNT(folders); i++)
        glob(phrase("%s/%s/*.ptx", source, folders[i]).text, i ? GLOB_APPEND : 0, NULL, &files);
    if (can_run("nvcc --version", "the forms of -use_fast_math, as nvcc is not on the PATH"))
        measure(phrase("nvcc -ptx -use_fast_math '%s'/tests/hardware/kernels/*.cu", source), 0);
    glob("*.ptx", GLOB_APPEND, NULL, &files);
    /* Some of the files are there to be refused. */
    for (size_t i = 0; i < files.gl_pathc; i++) {
        survey.path = files.gl_pathv[i];
        Span rest = error_try(&arena, &error, read_module, &survey) ? survey.text : (Span){0};
        for (span_cut(&rest, ".entry "); rest.at; span_cut(&rest, ".entry ")) {
            survey.entry = span_trim(span_cut(&rest, "("));
            error_try(&arena, &error, add_kernel, &survey);
        }
    }
    for (int try = 0; try < TRIES; try++)
        EACH (Timed, form, survey.forms) {
            form->bare = fmin(form->bare, time_bare(form));
            form->in_run = try < RUNS ? fmin(form->in_run, time_in_run(form)) : form->in_run;
        }
    const Name *add = names_find(&survey.seen, span_literal("add.f32"));
    if (!add)
        exit(1);
    Timed unit = survey.forms.items[add->value];
    qsort(survey.forms.items, survey.forms.count, sizeof(Timed), slower_first);
    printf("%d forms of arithmetic, in times the cost of add.f32: %.0f ns in a timed run, and %.1f "
           "ns as a bare loop:\n",
           survey.forms.count, 1e9 * unit.in_run, 1e9 * unit.bare);
    for (int i = 0; i < survey.forms.count; i++) {
        const Timed *form = &survey.forms.items[i];
        printf("%5.1f %5.1f %-24.*s%s", form->in_run / unit.in_run, form->bare / unit.bare,
               QUOTE(form->name), i % 3 == 2 ? "\n" : "");
    }
    puts("\n");
    globfree(&files);
    arena_free(&arena);
}
