#include "support.h"

#include "frontend/ptx/module.h"
#include "host/source.h"
#include <stdarg.h>
#include <sys/wait.h>

Arena scratch;

static char *format_text(const char *format, va_list arguments) {
    char *text = NULL;
    size_t size = 0;
    FILE *out = open_memstream(&text, &size);
    vfprintf(out, format, arguments);
    fclose(out);
    char *kept = arena_string(&scratch, text, size);
    free(text);
    return kept;
}

char *text_of(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    char *text = format_text(format, arguments);
    va_end(arguments);
    return text;
}

char *repeated(const char *text, int count) {
    char *all = NEW(&scratch, char, strlen(text) * count + 1);
    for (char *end = all; count > 0; count--)
        end = stpcpy(end, text);
    return all;
}

char *source_path(const char *relative) {
    return text_of("%s/%s", SOURCE_DIR, relative);
}

char *read_text(const char *path) {
    FILE *file = fopen(path, "rb");
    REQUIRE(file, "cannot read %s", path);
    fseek(file, 0, SEEK_END);
    size_t size = (size_t)ftell(file);
    rewind(file);
    char *text = NEW(&scratch, char, size + 1);
    REQUIRE(fread(text, 1, size, file) == size, "cannot read %s", path);
    fclose(file);
    return text;
}

void write_text(const char *name, const char *text) {
    FILE *file = fopen(name, "wb");
    REQUIRE(file && fputs(text, file) >= 0 && fclose(file) == 0, "cannot write %s", name);
}

Assignments settings_of(const char *settings) {
    LIST(const char *) all = {0};
    for (Span rest = span_literal(settings); rest.length;) {
        Span word = span_cut(&rest, " ");
        if (word.length)
            *APPEND(&scratch, all) = span_string(&scratch, word);
    }
    return (Assignments){all.items, all.count, NULL, NULL};
}

typedef struct {
    LaunchRequest request;
    Results results;
} TrialLaunch;

static void run_launch(ErrorContext *errors, void *context) {
    TrialLaunch *run = context;
    run->results = launch_run(errors, &run->request);
}

Results trial_launch(const Trial *trial, LaunchRequest request) {
    request.device = trial->scenario->device;
    request.code = &trial->scenario->lowered;
    request.launch = &trial->scenario->launch;
    TrialLaunch run = {.request = request};
    Error error;
    ck_assert_msg(error_try(&scratch, &error, run_launch, &run), "%s", error.message);
    return run.results;
}

void trial_free(Trial *trial) {
    scenario_free(trial->scenario);
    document_free(trial->document);
    *trial = (Trial){0};
}

static bool try_document(Trial *trial, Document *document, const char *settings, Error *error) {
    *trial = (Trial){.document = document};
    trial->scenario =
        document ? scenario_build(document, BASE_VARIANT, settings_of(settings), error) : NULL;
    trial->sim = trial->scenario ? scenario_start(trial->scenario, error) : NULL;
    if (!trial->sim)
        trial_free(trial);
    return trial->sim;
}

bool try_text(Trial *trial, const char *text, const char *settings, Error *error) {
    return try_document(trial, document_from_text("test.ini", text, strlen(text), error), settings,
                        error);
}

Trial load_text(const char *text, const char *settings) {
    Trial trial;
    Error error;
    REQUIRE(try_text(&trial, text, settings, &error), "%s\n%s", error_summary(&error).text,
            error.excerpt);
    return trial;
}

Trial run_text(const char *text, const char *settings) {
    Trial trial = load_text(text, settings);
    sim_run(trial.sim, NEVER, INT64_MAX);
    return trial;
}

Trial run_file(const char *path, const char *settings) {
    Trial trial;
    Error error;
    REQUIRE(try_document(&trial, document_open(path, &error), settings, &error), "%s",
            error_summary(&error).text);
    sim_run(trial.sim, NEVER, INT64_MAX);
    return trial;
}

char *error_of(const char *text, const char *settings) {
    Trial trial;
    Error error;
    REQUIRE(!try_text(&trial, text, settings, &error), "this should not load:\n%.2000s", text);
    return text_of("%s", error_summary(&error).text);
}

typedef struct {
    const char *text;
    LoweredCode code;
} Lowered;

static void lower_text(ErrorContext *errors, void *context) {
    Lowered *job = context;
    Span text = span_of(source_from_bytes(errors, "test", job->text, strlen(job->text)));
    const PtxModule *module =
        ptx_module_parse(errors, &(PtxModuleText){text, 1, text, &(Names){0}, .linked = NULL});
    job->code = lower_kernel(errors->arena, ptx_module_kernel(errors, module, (Span){0}));
}

const LoweredOp *last_op_of(const char *code, Arena *arena) {
    Lowered job = {.text = code};
    Error error;
    return error_try(arena, &error, lower_text, &job) ? &job.code.ops[job.code.length - 1] : NULL;
}

typedef struct {
    const Trial *trial;
    const char *name;
    MetricValue value;
} Reading;

static void read_metric(ErrorContext *errors, void *context) {
    Reading *reading = context;
    const Scenario *scenario = reading->trial->scenario;
    Results results = scenario_results(scenario);
    reading->value = metric_value(metric_parse(errors, span_literal(reading->name),
                                               &scenario->launch, &scenario->params.values),
                                  &results);
}

double metric(const Trial *trial, const char *name) {
    Reading reading = {.trial = trial, .name = name};
    Error error;
    REQUIRE(error_try(&scratch, &error, read_metric, &reading), "%s", error.message);
    return reading.value.number;
}

uint64_t element(const Trial *trial, const char *array, int64_t index) {
    return array_bits(scenario_array(trial->scenario, span_literal(array)), index);
}

Output shell(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    char *command = format_text(format, arguments);
    va_end(arguments);
    int status = system(text_of("{ %s\n} </dev/null >.out 2>.err", command));
    return (Output){WIFEXITED(status) ? WEXITSTATUS(status) : -1, read_text(".out"),
                    read_text(".err")};
}

int random_below(Random *random, int limit) {
    random->state += GOLDEN_RATIO_64;
    return (int)(hash_mix(hash_mix(0, random->state), 0) % (uint64_t)limit);
}

int random_between(Random *random, int low, int high) {
    return low + random_below(random, high - low + 1);
}
