/* `warploom exec`: runs a program on the simulated GPU, prints tables of its launches and its time,
 * and works out the exit status. */
#include "cli/exec.h"

#include "cli/output_file.h"
#include "cuda/session/baseline.h"
#include "cuda/session/execution.h"
#include "cuda/session/ignored_launches.h"
#include "cuda/session/kernel_table.h"
#include "cuda/session/packed_gpu.h"
#include "cuda/session/program_advice.h"
#include "cuda/session/program_problems.h"
#include "cuda/session/time_table.h"
#include "cuda/session/timeline_json.h"
#include "host/allocation.h"
#include "host/interrupts.h"
#include "report/advice_report.h"
#include "report/json.h"
#include "toolkit/assembler.h"
#include "toolkit/nvcc.h"

#include <errno.h>
#include <math.h>
#include <stdlib.h>

enum { MAX_SAVED = 1000 };
#define MAX_SAVED_BYTES (INT64_C(4) << 30)

typedef struct {
    const Options *options;
    Execution execution;
    KernelTable table;
    Timeline timeline;
    ProgramFindings findings;
    AdviceList advice; /* on the program as a whole */
    Baseline baseline;
    double most_slowdown; /* as a share; infinite if none was given */
    /* Each is null until we know that the file may be replaced. */
    const char *report_path, *trace_path;
    FILE *report;
} ExecCommand;

static void prepare_saving(ErrorContext *errors, const char *folder, SaveLimits *saving) {
    *saving =
        (SaveLimits){.per_series = MAX_SAVED, .launches = MAX_SAVED, .bytes = MAX_SAVED_BYTES};
    if (!folder_make(errors->arena, folder) || !realpath(folder, saving->folder))
        error_raise(errors, (Span){0}, "cannot save in '%s': %s", folder, strerror(errno));
}

/* The baseline is read before the run, since the new report may replace it. */
static void prepare_baseline(ErrorContext *errors, ExecCommand *job) {
    const char *path = option(job->options, OPTION_BASELINE),
               *limit = option(job->options, OPTION_MAX_SLOWDOWN);
    char *end = NULL;
    job->most_slowdown = limit ? strtod(limit, &end) / 100 : INFINITY;
    if (limit && (end == limit || strcmp(end, "%") != 0 || !isfinite(job->most_slowdown) ||
                  job->most_slowdown < 0))
        error_raise(errors, (Span){0}, "--max-slowdown takes a percentage such as 5%%, not '%s'",
                    limit);
    if (limit && !path)
        error_raise(errors, (Span){0}, "--max-slowdown needs --baseline");
    if (!options_exclude(job->options, bit(OPTION_VALUES_ONLY) | bit(OPTION_BASELINE),
                         errors->error))
        error_propagate(errors);
    if (path)
        job->baseline = baseline_read(errors, path);
}

static void run(ErrorContext *errors, void *context) {
    ExecCommand *job = context;
    const Options *options = job->options;
    const char **command = NEW(errors->arena, const char *, options->operands.count + 1);
    memcpy((void *)command, (const void *)options->operands.items,
           options->operands.count * sizeof *command);
    Execution *execution = &job->execution;
    *execution =
        (Execution){.command = command,
                    .assignments = option_assignments(options),
                    .settings = {.budget = option(options, OPTION_VALUES_ONLY) ? 0
                                           : option(options, OPTION_EXACT)     ? NEVER
                                                                               : ESTIMATE_BUDGET,
                                 .max_instructions = DEFAULT_MAX_INSTRUCTIONS,
                                 .has_report = option(options, OPTION_REPORT),
                                 .has_call_sites = option(options, OPTION_REPORT) ||
                                                   option(options, OPTION_TRACE),
                                 .has_ranges = option(options, OPTION_TRACE),
                                 .skips_hazards = option(options, OPTION_NO_HAZARDS)},
                    .has_terminal = true};
    if (!option_threads(options, &execution->settings.threads, errors->error) ||
        !options_exclude(options, bit(OPTION_VALUES_ONLY) | bit(OPTION_EXACT), errors->error))
        error_propagate(errors);
    prepare_baseline(errors, job);
    if (option(options, OPTION_SAVE))
        prepare_saving(errors, option(options, OPTION_SAVE), &execution->settings.saving);
    const char *report = option(options, OPTION_REPORT), *trace = option(options, OPTION_TRACE);
    if (trace && !text_ends_with(trace, ".json"))
        error_raise(errors, (Span){0}, "a program's trace is JSON, so its name must end in .json");
    if (trace && report && (strcmp(trace, report) == 0 || file_is_same(trace, report)))
        error_raise(errors, (Span){0}, "--report and --trace need a file each");
    if ((report && !output_check(report, false, errors->error)) ||
        (trace && !output_check(trace, false, errors->error)))
        error_propagate(errors);
    job->report_path = report;
    job->trace_path = trace;
    execution_run(errors, execution);
}

static void add_launch(void *context, const LaunchRecord *record) {
    ExecCommand *job = context;
    if (job->report) {
        fputs(job->table.launches ? ",\n" : "\n", job->report);
        json_dumpf(record->report, job->report, JSON_INDENT(2) | JSON_REAL_PRECISION(15));
    }
    kernel_table_add(&job->table, record);
}

/* A file is opened only after the run, since the program may have made one of that name. */
static FILE *open_result(const char *path, Error *error) {
    return path && output_check(path, false, error) ? output_open(path, error) : NULL;
}

static bool close_result(FILE *file, const char *path, Error *error) {
    return !path || (file && output_close(file, path, error));
}

/* Frees the list. */
static void report_list(FILE *report, const char *key, json_t *list) {
    fprintf(report, ",\n\"%s\": ", key);
    json_dumpf(list, report, JSON_INDENT(2) | JSON_REAL_PRECISION(15));
    json_decref(list);
}

static void end_report(const ExecCommand *job) {
    fputs("\n]", job->report);
    report_list(job->report, "findings", program_findings_json(&job->findings, false));
    report_list(job->report, "notes", program_findings_json(&job->findings, true));
    report_list(job->report, "advice", json_of_advice(&job->advice));
    if (job->baseline.path)
        report_list(job->report, "baseline", baseline_json(&job->baseline));
    fputs(",\n\"timeline\": ", job->report);
    timeline_json_print_list(job->report, &job->timeline);
    fputs("}\n", job->report);
}

/* Reads what the program has left in the session, and writes the report and the trace. */
static bool read_results(Arena *arena, ExecCommand *job, Error *error) {
    const Session *session = &job->execution.session;
    const SourceLocation *lines =
        job->execution.settings.has_call_sites ? call_sites_read(arena, session) : NULL;
    job->timeline = timeline_read(arena, session, lines);
    job->findings = program_findings_read(arena, session, lines);
    if ((job->report = open_result(job->report_path, error)))
        fputs("{\"launches\": [", job->report);
    if (session->control) {
        GpuConfig gpu = packed_gpu_read(session->control->packed_gpu);
        job->advice = program_advice_find(arena, &job->timeline, &gpu);
        launch_record_read_all(arena, session, add_launch, job);
    }
    if (job->baseline.path)
        baseline_compare(arena, &job->baseline, &job->table);
    if (job->report)
        end_report(job);
    if (!close_result(job->report, job->report_path, error))
        return false;
    FILE *trace = open_result(job->trace_path, error);
    if (trace)
        timeline_json_print_trace(trace, &job->timeline);
    return close_result(trace, job->trace_path, error);
}

static void print_message(const char *text) {
    fputs("warploom: ", stderr);
    text_print(stderr, text);
    fputc('\n', stderr);
}

static void print_how_it_ended(const Execution *execution) {
    const ControlBlock *control = execution->session.control;
    Phrase kernel = phrase("%.*s", (int)sizeof control->running_kernel, control->running_kernel);
    if (execution->signal && *kernel.text)
        print_message(
            phrase("interrupted in the kernel %s. If that just takes long, try a smaller input, "
                   "or --values-only",
                   kernel.text)
                .text);
    else if (execution->signal)
        print_message("interrupted");
    else if (*kernel.text)
        print_message(phrase("the program was ended in the kernel %s", kernel.text).text);
    else if (execution->status > SIGNAL_STATUS && execution->status < SIGNAL_STATUS + NSIG &&
             nvcc_is_source(execution->command[0]))
        print_message(phrase("the program seems to have crashed: %s",
                             strsignal(execution->status - SIGNAL_STATUS))
                          .text);
    else if (control->launches == 0 && !control->has_refused)
        print_message("no kernel was launched");
}

static void print_advice(const ExecCommand *job) {
    enum { MOST_PRINTED = 3 };
    kernel_table_print_advice(stderr, &job->table);
    /* A kernel that has crashed makes all else look slow beside it. */
    for (int i = 0; i < MIN(job->advice.count, MOST_PRINTED) && !job->table.unfinished; i++) {
        fputs(i ? ""
                : "\nwarploom: advice on the program; these gains are of all the GPU's work, "
                  "copies included\n",
              stderr);
        advice_print(stderr, "", &job->advice.items[i], SUMMARY_WIDTH);
    }
}

/* A program with a hazard must become right before it becomes fast. */
static void print_times(ExecCommand *job, int64_t hazards) {
    const Execution *execution = &job->execution;
    TimeTable times = time_table_of(&job->timeline);
    kernel_table_print(stderr, &job->table, execution->gpu);
    if (execution->settings.budget)
        time_table_print(stderr, &times);
    if (!hazards)
        print_advice(job);
    if (job->baseline.path)
        baseline_print(stderr, &job->baseline, execution->gpu);
}

/* Returns whether any kernel is slower than --max-slowdown allows. */
static bool print_slowdowns(const ExecCommand *job) {
    bool has_any = false;
    EACH (const KernelChange, change, job->baseline.kernels) {
        if (kernel_change_slowdown(change) <= job->most_slowdown)
            continue;
        print_message(phrase("%.300s is %s, and --max-slowdown allows %g%%", change->kernel,
                             kernel_change_text(change).text, 100 * job->most_slowdown)
                          .text);
        has_any = true;
    }
    return has_any;
}

/* The tables push the findings off the screen, so the last line names the first. */
static void print_hazard_count(Arena *arena, const ExecCommand *job, int64_t hazards) {
    ProgramProblems problems =
        program_problems_list(arena, &job->execution, &job->table, &job->findings);
    const char *start = "";
    EACH (const ProgramProblem, problem, problems)
        if (problem->is_hazard && *problem->place && !*start)
            start = arena_format(arena, "; start at %s (%s)", problem->place, problem->kind);
    print_message(
        arena_format(arena, "%s, shown above%s", phrase_count(hazards, "hazard").text, start));
}

/* Returns the exit status. */
static int print_summary(Arena *arena, ExecCommand *job) {
    const Execution *execution = &job->execution;
    const ControlBlock *control = execution->session.control;
    const KernelTable *table = &job->table;
    const char *folder = option(job->options, OPTION_SAVE);
    int64_t hazards = control->findings + job->findings.hazards;
    program_findings_print(stderr, &job->findings);
    print_times(job, hazards);
    bool is_slower = print_slowdowns(job);
    if (control->lacks_assembler && table->launches)
        print_message(phrase("these are the times of PTX. Those of machine code are truer, but %s",
                             assembler_missing_tool(arena).text)
                          .text);
    print_how_it_ended(execution);
    /* An interrupted program may have been about to ask for the launch's error. */
    bool has_ignored =
        !execution->signal && ignored_launches_print(stderr, arena, &execution->session);
    if (hazards)
        print_hazard_count(arena, job, hazards);
    else if (execution->status == 1 && table->launches && !table->unfinished && !has_ignored &&
             nvcc_is_source(execution->command[0]))
        print_message(phrase("the program ended with status 1. To trace a wrong value, run: "
                             "warploom --debug %s",
                             execution->command[0])
                          .text);
    if (folder)
        print_message(phrase("saved %s of %s in %s", phrase_number(table->saved).text,
                             phrase_count(table->launches, "launch").text, folder)
                          .text);
    if (control->has_refused)
        print_message(*control->hidden_reason
                          ? arena_format(arena, "%.*s", (int)sizeof control->hidden_reason,
                                         control->hidden_reason)
                          : "not everything could be run or saved, as is said above");
    return execution->status                             ? execution->status
           : control->has_refused                        ? STATUS_BAD_INPUT
           : table->unfinished || hazards || has_ignored ? STATUS_UNFINISHED
           : is_slower                                   ? STATUS_FAILED
                                                         : STATUS_OK;
}

ExitStatus command_exec(const Options *options, Error *error) {
    Arena arena = allocation_arena();
    ExecCommand job = {.options = options, .table = {.arena = &arena}};
    Error second_error;
    bool has_run = error_try(&arena, error, run, &job),
         is_reported = read_results(&arena, &job, has_run ? error : &second_error);
    int status = has_run ? print_summary(&arena, &job) : STATUS_BAD_INPUT;
    session_end(&job.execution.session);
    arena_free(&arena);
    if (!is_reported)
        return STATUS_BAD_INPUT;
    if (job.execution.signal && (status == STATUS_BAD_INPUT || status == STATUS_OK))
        status = SIGNAL_STATUS + job.execution.signal;
    return (ExitStatus)status;
}
