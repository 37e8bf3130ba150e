/* The fuzz targets. The first byte of an input chooses what reads the rest: a parser, or the
 * visualizer as a sequence of keys. */
#include "fuzz/targets.h"

#include "grading/verdict.h"
#include "host/allocation.h"
#include "host/source.h"
#include "report/json.h"
#include "report/json_report.h"
#include "report/text_report.h"
#include "scenario/data/npy.h"
#include "scenario/data/text_array.h"
#include "toolkit/cubin.h"
#include "toolkit/fatbin.h"
#include "ui/app/break_search.h"
#include "ui/app/display.h"
#include "ui/app/input.h"
#include "ui/app/playback.h"

#include <stdlib.h>
#include <unistd.h>

enum { INSTRUCTIONS = 3000, MOST_BYTES = 1 << 20, MOST_SMS = 4 };

static const char *const SHORT_RUN[] = {"kernel.max_instructions=3000"};

static void write_file(const char *path, Bytes bytes) {
    FILE *file = fopen(path, "w");
    if (!file)
        abort();
    fwrite(bytes.at, 1, bytes.size, file);
    fclose(file);
}

static bool is_small(const Launch *launch) {
    const GpuConfig *gpu = launch->gpu;
    return launch->kernel->symbols.global_bytes + gpu->l1.bytes + gpu->l2.bytes / 64 +
                   block_shared_bytes(launch) + launch->kernel->local_bytes * 256 <
               MOST_BYTES &&
           MIN(gpu->sms, volume(launch->blocks)) <= MOST_SMS &&
           launch->kernel->code.count < INSTRUCTIONS;
}

static void run_and_report(Scenario *scenario) {
    Error error;
    Sim *sim = is_small(&scenario->launch) ? scenario_start(scenario, &error) : NULL;
    FILE *nowhere = sim ? fopen("/dev/null", "w") : NULL;
    if (nowhere) {
        MemorySnapshot *before = memory_snapshot(&scenario->device->memory);
        sim_run(sim, NEVER, INT64_MAX);
        Results results = scenario_results(scenario);
        if (before)
            scenario_advise(scenario, before, 1, &results, &error);
        memory_snapshot_free(&scenario->device->memory, before);
        expectations_judge(scenario, &results, nowhere, &error);
        report_text(nowhere, scenario, &results, true);
        json_print(nowhere, report_json(scenario->title, scenario->variant->name, &results));
        fclose(nowhere);
    }
}

static void try_scenario(const char *text, size_t size) {
    Error error;
    Document *document = document_from_text("no-such-folder/fuzz.ini", text, size, &error);
    for (int i = 0; document && i < MIN(document->variants.count, 3); i++) {
        Scenario *scenario =
            scenario_build(document, i, (Assignments){.items = SHORT_RUN, .count = 1}, &error);
        if (scenario)
            run_and_report(scenario);
        scenario_free(scenario);
    }
    document_free(document);
}

/* Puts the input after `head`, as the continuation lines of its last key. */
static void try_as_value(const char *head, const char *input, size_t size) {
    char *text = allocation_zeroed(strlen(head) + 2 * size + 1, 1), *end = stpcpy(text, head);
    for (size_t i = 0; i < size; i++) {
        *end++ = input[i];
        if (input[i] == '\n')
            *end++ = ' ';
    }
    try_scenario(text, (size_t)(end - text));
    free(text);
}

static void try_kernel(const char *input, size_t size) {
    static const char arrays[] = "[params]\nn = 4\n[array.x]\nlength = 512\nfill = "
                                 "i\n[array.y]\ntype = s32\nlength = 512\nfill = i % 5\n";
    bool is_module = span_find((Span){NULL, input, (int)size}, ".entry");
    try_as_value(phrase("[gpu]\ndivergence = %s\n%s[kernel]\nthreads = 40\nblocks = "
                        "2\nshared_bytes = 512\n%scode =\n ",
                        size % 2 ? "stack" : "independent", arrays,
                        is_module ? "args = y, x, x, 8\n" : "")
                     .text,
                 input, size);
}

/* A progress hook that stops the work at every second call, as an impatient user would. */
static bool for_a_while(void *context, double share, Cycle cycle) {
    (void)share, (void)cycle;
    return ++*(int *)context % 2;
}

/* The first byte chooses a lesson. Each later byte is a character, a special key, a resize or a
 * click. */
static void try_keys(const uint8_t *input, size_t size) {
    static const char *const lessons[] = {"two-fetch-units", "if-else", "spin-lock",
                                          "caches",          "waves",   "dispatch-units",
                                          "cuda-collatz",    "wave64",  "find-a-bug"};
    enum { FIRST_SPECIAL = 128, RESIZE = 160, CLICK = 208, MOST_KEYS = 48 };
    App app;
    Error error;
    int looks = 0;
    app_start(&app, &lessons[size ? *input % COUNT(lessons) : 0], 1,
              (Assignments){.items = SHORT_RUN, .count = 1});
    app.screen.playlist.count = app.screen.position + 1;
    app.progress = (ProgressHook){for_a_while, &looks};
    app.unicode = size % 2;
    if (!theme_load(&app.theme, "default", &error) ||
        !app_open(&app, app.screen.position, NULL, &error))
        abort();
    for (size_t i = 1; i + 1 < MIN(size, MOST_KEYS); i++) {
        if (input[i] < RESIZE)
            app_press_key(&app,
                          input[i] < FIRST_SPECIAL
                              ? input[i]
                              : PRESS_LEFT +
                                    (input[i] - FIRST_SPECIAL) % (PRESS_OTHER - PRESS_LEFT + 1),
                          (double)i);
        if (input[i] >= RESIZE && input[i] < CLICK) {
            app.screen.height = input[i] - RESIZE + 1;
            app.screen.width = input[++i] + 1;
        }
        app_keep_playing(&app, (double)i + 0.5);
        app_sync_runs(&app);
        Canvas canvas = app_draw(&app);
        if (input[i] >= CLICK && i + 1 < size)
            app_click(&app, &canvas, input[i + 1] % app.screen.width, input[i] - CLICK);
        canvas_free(&canvas);
    }
    app_free(&app);
}

static void read_npy(ErrorContext *errors, void *context) {
    const Bytes *input = context;
    if (!npy_has_magic(*input))
        return;
    NpyHeader header =
        npy_read_header(errors, *input, (int64_t)input->size, span_literal("fuzz.npy"));
    npy_put_in_order(&header, input->at + header.header_bytes,
                     NEW(errors->arena, uint8_t, input->size));
}

static void read_numbers(ErrorContext *errors, void *context) {
    static const Type types[] = {NO_TYPE, F64, F16, S8, U64};
    const Bytes *input = context;
    text_array_parse(errors, span_of(source_from_bytes(errors, "fuzz.csv", input->at, input->size)),
                     (ArrayShape){.type = types[input->size % COUNT(types)],
                                  .length = (int64_t)input->size % 7});
}

static void read_fatbin(ErrorContext *errors, void *context) {
    cubin_registers(fatbin_read(errors, *(const Bytes *)context, 80, "").cubin,
                    span_literal("saxpy"));
}

/* Reads the input as the SASS listing of the kernel in the lesson `machine-code`. */
static void try_listing(const char *text, size_t size) {
    Phrase path = phrase("/tmp/warploom-fuzz-%d.sass", (int)getpid()),
           setting = phrase("kernel.machine_code=%s", path.text);
    write_file(path.text, (Bytes){(const uint8_t *)text, size});
    Error error;
    Document *document = document_open("machine-code", &error);
    Scenario *scenario = scenario_build(
        document, BASE_VARIANT,
        (Assignments){.items = (const char *[]){SHORT_RUN[0], "l2.bytes=4096", setting.text},
                      .count = 3},
        &error);
    if (scenario)
        run_and_report(scenario);
    scenario_free(scenario);
    document_free(document);
    remove(path.text);
}

static void try_binary(void (*read)(ErrorContext *errors, void *context), Bytes input) {
    Arena arena = allocation_arena();
    Error error;
    error_try(&arena, &error, read, &input);
    arena_free(&arena);
}

/* Gives the debugging lesson another file for one key, and shows it at a breakpoint. */
static void try_debugging(const char *key, Bytes file, const char *breakpoint) {
    Phrase path = phrase("/tmp/warploom-fuzz-%d.%s", (int)getpid(), key),
           setting = phrase("kernel.%s=%s", key, path.text);
    write_file(path.text, file);
    const char *settings[] = {SHORT_RUN[0], "l2.bytes=4096", "kernel.debug_info=", setting.text};
    App app;
    Error error;
    app_start(&app, &(const char *){"find-a-bug"}, 1,
              (Assignments){.items = settings, .count = file.size ? 4 : 2});
    if (theme_load(&app.theme, "default", &error) &&
        app_open(&app, app.screen.position, NULL, &error) &&
        app_set_breakpoint(&app, span_literal(breakpoint), &error)) {
        app_run_to_breakpoint(&app, true);
        app_sync_runs(&app);
        Canvas canvas = app_draw(&app);
        canvas_free(&canvas);
    }
    app_free(&app);
    remove(path.text);
}

static void try_breakpoint(const char *text, size_t size) {
    char *terminated = memcpy(allocation_zeroed(size + 1, 1), text, size);
    try_debugging("file", (Bytes){(const uint8_t *)"", 0}, terminated);
    free(terminated);
}

void fuzz_one(const uint8_t *data, size_t size) {
    Theme theme;
    Error error;
    if (size-- == 0)
        return;
    const char *text = (const char *)data + 1;
    switch (*data) {
    case 's': try_scenario(text, size); break;
    case 'e':
        try_as_value(
            "[kernel]\ncode = exit\n[params]\nn = 4\n[array.x]\nlength = 200\ntype = s32\nfill = ",
            text, size);
        break;
    case 'k': try_kernel(text, size); break;
    case 't': theme_from_text(&theme, text, size, &error); break;
    case 'n': try_binary(read_npy, (Bytes){data + 1, size}); break;
    case 'f': try_binary(read_fatbin, (Bytes){data + 1, size}); break;
    case 'c': try_binary(read_numbers, (Bytes){data + 1, size}); break;
    case 'm': try_listing(text, size); break;
    case 'd': try_debugging("file", (Bytes){data + 1, size}, "7 if cells[at] != row"); break;
    case 'i': try_debugging("debug_info", (Bytes){data + 1, size}, "7 if cells[at] != row"); break;
    case 'b': try_breakpoint(text, size); break;
    case 'u': try_keys(data + 1, size); break;
    default: break;
    }
}
