#include "cli/check.h"

#include "cli/case_files.h"
#include "cli/output_file.h"
#include "grading/judging.h"
#include "grading/junit.h"
#include "host/allocation.h"
#include "host/file_facts.h"
#include "host/progress_bar.h"
#include "host/spool.h"
#include "report/json.h"
#include "ui/canvas/theme.h"

typedef struct {
    const Options *options;
    CaseFiles cases;
    Judging judging;
    FILE *results; /* a spool of the cases */
    ProgressBar progress;
    int count, passed;
    bool junit_is_input;
    Verdict worst;
} CheckJob;

static bool is_wanted(const CheckJob *job, const Variant *variant) {
    const char *only = option(job->options, OPTION_VARIANT);
    return !only || strcmp(only, variant->name) == 0;
}

/* The names of the cases go into the spool first. If the job is killed, they show which cases it
 * never came to. */
static void check_document(const CheckJob *job, const Document *document, FILE *results) {
    json_t *names = json_array();
    EACH (const Variant, variant, document->variants)
        if (is_wanted(job, variant))
            json_array_append_new(names, json_of_text(variant->name));
    spool_add(results, names);
    for (int i = 0; i < document->variants.count; i++)
        if (is_wanted(job, &document->variants.items[i]))
            spool_add(results, case_judge(&job->judging, document, i));
}

static void check_file(void *context, int index, FILE *results) {
    const CheckJob *job = context;
    const CaseFile *file = &job->cases.files.items[index];
    Error error, ignored;
    Theme theme;
    GpuConfig gpu;
    Document *document = file->problem ? NULL : document_open(file->path, &error);
    if (file->problem)
        error_set(&error, (Span){.source = &(Source){.name = file->path}},
                  "cannot read this folder: %s", strerror(file->problem));
    if (document && !(document->is_gpu_preset && file->is_in_folder)) {
        check_document(job, document, results);
        return;
    }
    bool is_no_scenario =
        document
            ? gpu_config_from_settings(&document->arena, document, (Assignments){0}, &gpu, &error)
            : file->is_in_folder && !file->problem && theme_load(&theme, file->path, &ignored);
    spool_add(results, is_no_scenario ? json_array() : json_pack("[s]", "base"));
    if (!is_no_scenario)
        spool_add(results, case_refused("base", &error));
}

static void print_case(const json_t *judged) {
    Verdict verdict = case_verdict(judged);
    fputs(verdict == VERDICT_PASSED ? "ok    " : "FAIL  ", stdout);
    text_print(stdout, case_text(judged, "file"));
    if (strcmp(case_text(judged, "name"), "base") != 0)
        text_print(stdout, phrase(" [%s]", case_text(judged, "name")).text);
    puts(verdict == VERDICT_BAD_INPUT ? ": does not load" : "");
    if (verdict != VERDICT_BAD_INPUT)
        case_print_details(stdout, judged, "      ");
    fflush(stdout);
}

/* Prints and counts the case, and frees it. */
static void add_case(CheckJob *job, json_t *judged, const char *path) {
    Verdict verdict = case_verdict(judged);
    job->junit_is_input |= json_object_del(judged, "reads_output") == 0;
    json_object_set_new(judged, "file", json_of_text(path));
    if (!option(job->options, OPTION_JSON))
        print_case(judged);
    if (verdict == VERDICT_BAD_INPUT)
        case_print_details(stderr, judged, "");
    job->count++;
    job->passed += verdict == VERDICT_PASSED;
    job->worst = MAX(job->worst, verdict);
    spool_add(job->results, judged);
}

/* `results` is the list of the cases' names, and then each case that was judged. */
static void note_file(void *context, int index, json_t *results, const char *failure) {
    CheckJob *job = context;
    const char *path = job->cases.files.items[index].path;
    const json_t *names = json_array_get(results, 0);
    progress_bar_clear(&job->progress);
    for (size_t i = 0; i < (names ? json_array_size(names) : 1); i++) {
        json_t *judged = json_incref(json_array_get(results, i + 1));
        Phrase details = phrase(i + 1 > MAX(json_array_size(results), 1)
                                    ? "its file was stopped before this case: %s\n"
                                    : "%s\n",
                                failure);
        add_case(job,
                 judged ? judged
                        : case_failed(names ? json_string_value(json_array_get(names, i)) : "base",
                                      true, details.text),
                 path);
    }
    progress_bar_show(&job->progress, (index + 1.0) / job->cases.files.count,
                      phrase("%d of %d files", index + 1, job->cases.files.count).text);
}

static bool write_junit(CheckJob *job, const char *path, Error *error) {
    /* A case that did not load never said what it reads, so inputs are also known by their kind. */
    bool is_input =
        job->junit_is_input ||
        (file_facts(path).exists && (text_ends_with(path, ".ini") || text_ends_with(path, ".ptx")));
    EACH (const CaseFile, file, job->cases.files)
        is_input |= file_is_same(path, file->path);
    if (is_input)
        output_refuse_overwrite(path, error);
    FILE *file = is_input ? NULL : output_open(path, error);
    if (file)
        junit_write(file, job->results, false);
    return file && output_close(file, path, error);
}

ExitStatus command_check(const Options *options, Error *error) {
    const char *junit = option(options, OPTION_JUNIT);
    CheckJob job = {.options = options,
                    .cases = {.arena = allocation_arena()},
                    .judging = {.assignments = option_assignments(options),
                                .values_only = option(options, OPTION_VALUES_ONLY),
                                .refuses_hazards = !option(options, OPTION_NO_HAZARDS),
                                .outputs = {junit}},
                    .progress = progress_bar_start()};
    IsolatedJobs jobs = {.limits = {.seconds = 600, .mebibytes = 8192},
                         .context = &job,
                         .work = check_file,
                         .done = note_file};
    if (!options_exclude(options, bit(OPTION_HAZARDS) | bit(OPTION_NO_HAZARDS), error) ||
        !option_threads(options, &jobs.at_once, error) ||
        !option_limits(options, &jobs.limits, error) || !(job.results = spool_new(error)))
        return STATUS_BAD_INPUT;
    EACH (const char *, path, options->operands)
        case_files_add(&job.cases, *path);
    jobs.count = job.cases.files.count;
    job.judging.threads = jobs.at_once / MAX(jobs.count, 1);
    isolation_run_jobs(&jobs);
    progress_bar_clear(&job.progress);
    bool is_whole = spool_is_whole(job.results, error);
    if (!option(options, OPTION_JSON))
        printf("%d passed, %d failed\n", job.passed, job.count - job.passed);
    else if (is_whole)
        json_print_spool(stdout, job.results);

    ExitStatus status = job.worst == VERDICT_PASSED   ? STATUS_OK
                        : job.worst == VERDICT_FAILED ? STATUS_FAILED
                                                      : STATUS_BAD_INPUT;
    if (job.count == 0)
        error_set(error, (Span){0}, "there is nothing to check: no scenario%s was found",
                  option(options, OPTION_VARIANT) ? " with that variant" : "");
    if (!is_whole || (junit && !write_junit(&job, junit, error)) || job.count == 0)
        status = STATUS_BAD_INPUT;
    spool_free(job.results);
    arena_free(&job.cases.arena);
    return status;
}
