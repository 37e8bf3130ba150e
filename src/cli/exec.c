/* `warploom exec`: runs a program on the simulated GPU, prints a table of its launches, and works
 * out the exit status. */
#include "cli/exec.h"

#include "cli/output_file.h"
#include "cuda/session/execution.h"
#include "cuda/session/ignored_launches.h"
#include "cuda/session/kernel_table.h"
#include "host/allocation.h"
#include "host/interrupts.h"
#include "toolkit/assembler.h"
#include "toolkit/nvcc.h"

#include <errno.h>

#include <stdlib.h>

enum { MAX_SAVED = 1000 };
#define MAX_SAVED_BYTES (INT64_C(4) << 30)

typedef struct {
    const Options *options;
    Execution execution;
    KernelTable table;
    const char *report_path; /* null until we know that the file may be replaced */
    FILE *report;
} ExecCommand;

static void prepare_saving(ErrorContext *errors, const char *folder, SaveLimits *saving) {
    *saving =
        (SaveLimits){.per_series = MAX_SAVED, .launches = MAX_SAVED, .bytes = MAX_SAVED_BYTES};
    if (!folder_make(errors->arena, folder) || !realpath(folder, saving->folder))
        error_raise(errors, (Span){0}, "cannot save in '%s': %s", folder, strerror(errno));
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
                                 .skips_hazards = option(options, OPTION_NO_HAZARDS)},
                    .has_terminal = true};
    if (!option_threads(options, &execution->settings.threads, errors->error) ||
        !options_exclude(options, bit(OPTION_VALUES_ONLY) | bit(OPTION_EXACT), errors->error))
        error_propagate(errors);
    if (option(options, OPTION_VARIANT))
        error_raise(errors, (Span){0}, "a program has no variants");
    if (option(options, OPTION_SAVE))
        prepare_saving(errors, option(options, OPTION_SAVE), &execution->settings.saving);
    const char *report = option(options, OPTION_REPORT);
    if (report && !output_check(report, false, errors->error))
        error_propagate(errors);
    job->report_path = report;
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

/* Fills the table and writes the report. The report is opened only after the run, since the program
 * may have made a file of that name. */
static bool read_launches(Arena *arena, ExecCommand *job, Error *error) {
    if (job->report_path && output_check(job->report_path, false, error))
        job->report = output_open(job->report_path, error);
    if (job->report)
        fputs("{\"launches\": [", job->report);
    if (job->execution.session.control)
        launch_record_read_all(arena, &job->execution.session, add_launch, job);
    if (job->report)
        fputs("\n]}\n", job->report);
    return !job->report_path || (job->report && output_close(job->report, job->report_path, error));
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

/* Returns the exit status. */
static int print_summary(Arena *arena, ExecCommand *job) {
    const Execution *execution = &job->execution;
    const ControlBlock *control = execution->session.control;
    const KernelTable *table = &job->table;
    const char *folder = option(job->options, OPTION_SAVE);
    kernel_table_print(stderr, &job->table, execution->gpu);
    if (control->lacks_assembler && table->launches)
        print_message(phrase("these are the times of PTX. Those of machine code are truer, but %s",
                             assembler_missing_tool(arena).text)
                          .text);
    print_how_it_ended(execution);
    /* An interrupted program may have been about to ask for the launch's error. */
    bool has_ignored =
        !execution->signal && ignored_launches_print(stderr, arena, &execution->session);
    if (control->findings)
        print_message(
            phrase("%s, shown above", phrase_count(control->findings, "hazard").text).text);
    if (folder)
        print_message(phrase("saved %s of %s in %s", phrase_number(table->saved).text,
                             phrase_count(table->launches, "launch").text, folder)
                          .text);
    if (control->has_refused)
        print_message(*control->hidden_reason
                          ? arena_format(arena, "%.*s", (int)sizeof control->hidden_reason,
                                         control->hidden_reason)
                          : "not everything could be run or saved, as is said above");
    return execution->status                                       ? execution->status
           : control->has_refused                                  ? STATUS_BAD_INPUT
           : table->unfinished || control->findings || has_ignored ? STATUS_UNFINISHED
                                                                   : STATUS_OK;
}

ExitStatus command_exec(const Options *options, Error *error) {
    Arena arena = allocation_arena();
    ExecCommand job = {.options = options, .table = {.arena = &arena}};
    Error second_error;
    bool has_run = error_try(&arena, error, run, &job),
         is_reported = read_launches(&arena, &job, has_run ? error : &second_error);
    int status = has_run ? print_summary(&arena, &job) : STATUS_BAD_INPUT;
    session_end(&job.execution.session);
    arena_free(&arena);
    if (!is_reported)
        return STATUS_BAD_INPUT;
    if (job.execution.signal && (status == STATUS_BAD_INPUT || status == STATUS_OK))
        status = SIGNAL_STATUS + job.execution.signal;
    return (ExitStatus)status;
}
