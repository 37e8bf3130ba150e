/* warploom exec */
#include "cli/commands.h"
#include "cli/output.h"
#include "cuda/session/execution.h"
#include "cuda/session/ignored_launches.h"
#include "cuda/session/kernel_table.h"
#include "host/allocation.h"
#include "toolkit/assembler.h"
#include "toolkit/nvcc.h"

#include <errno.h>
#include <signal.h>
#include <stdlib.h>

enum { MOST_SAVED = 1000 };
#define MOST_SAVED_BYTES (INT64_C(4) << 30)

typedef struct {
    const Options *options;
    Execution execution;
    KernelTable table;
    const char *report_path; /* once it is known that it may be written */
    FILE *report;
} Exec;

static void prepare_saving(Loader *loader, const char *folder, SaveLimits *saving) {
    *saving = (SaveLimits){.of_each = MOST_SAVED, MOST_SAVED, MOST_SAVED_BYTES};
    if (!folder_make(loader->arena, folder) || !realpath(folder, saving->folder))
        fail(loader, (Span){0}, "cannot save in '%s': %s", folder, strerror(errno));
}

static void run(Loader *loader, void *context) {
    Exec *job = context;
    const Options *options = job->options;
    const char **command = NEW(loader->arena, const char *, options->operands.count + 1);
    memcpy((void *)command, (const void *)options->operands.items,
           options->operands.count * sizeof *command);
    Execution *execution = &job->execution;
    *execution =
        (Execution){command,
                    option_assignments(options),
                    {option(options, OPTION_VALUES_ONLY) ? 0
                     : option(options, OPTION_EXACT)     ? NEVER
                                                         : ESTIMATE_BUDGET,
                     DEFAULT_MAX_INSTRUCTIONS, .has_report = option(options, OPTION_REPORT),
                     .skips_hazards = option(options, OPTION_NO_HAZARDS)},
                    .has_terminal = true};
    if (!option_threads(options, &execution->settings.threads, loader->error) ||
        !options_exclude(options, bit(OPTION_VALUES_ONLY) | bit(OPTION_EXACT), loader->error))
        give_up(loader);
    if (option(options, OPTION_VARIANT))
        fail(loader, (Span){0}, "a program has no variants");
    if (option(options, OPTION_SAVE))
        prepare_saving(loader, option(options, OPTION_SAVE), &execution->settings.saving);
    const char *report = option(options, OPTION_REPORT);
    if (report && !output_check(report, false, loader->error))
        give_up(loader);
    job->report_path = report;
    execute_program(loader, execution);
}

static void add_launch(void *context, const LaunchRecord *record) {
    Exec *job = context;
    if (job->report) {
        fputs(job->table.launches ? ",\n" : "\n", job->report);
        json_dumpf(record->report, job->report, JSON_INDENT(2) | JSON_REAL_PRECISION(15));
    }
    kernel_table_add(&job->table, record);
}

/* The report is opened only now, since the command may have made a file of that name. */
static bool read_launches(Arena *arena, Exec *job, Error *error) {
    if (job->report_path && output_check(job->report_path, false, error))
        job->report = open_output(job->report_path, error);
    if (job->report)
        fputs("{\"launches\": [", job->report);
    if (job->execution.session.board)
        session_read(arena, &job->execution.session, add_launch, job);
    if (job->report)
        fputs("\n]}\n", job->report);
    return !job->report_path || (job->report && close_output(job->report, job->report_path, error));
}

static void say(const char *text) {
    fputs("warploom: ", stderr);
    text_print(stderr, text);
    fputc('\n', stderr);
}

static void tell_of_ending(const Execution *execution) {
    const Board *board = execution->session.board;
    Phrase kernel = phrase("%.*s", (int)sizeof board->running, board->running);
    if (execution->signal && *kernel.text)
        say(phrase("interrupted in the kernel %s. If that just takes long, try a smaller input, "
                   "or --values-only",
                   kernel.text)
                .text);
    else if (execution->signal)
        say("interrupted");
    else if (*kernel.text)
        say(phrase("the program was ended in the kernel %s", kernel.text).text);
    else if (execution->status > SIGNAL_STATUS && execution->status < SIGNAL_STATUS + NSIG &&
             is_cuda_source(execution->command[0]))
        say(phrase("the program seems to have crashed: %s",
                   strsignal(execution->status - SIGNAL_STATUS))
                .text);
    else if (board->launches == 0 && !board->has_refused)
        say("no kernel was launched");
}

static int sum_up(Arena *arena, Exec *job) {
    const Execution *execution = &job->execution;
    const Board *board = execution->session.board;
    const KernelTable *table = &job->table;
    const char *folder = option(job->options, OPTION_SAVE);
    kernel_table_print(stderr, &job->table, execution->gpu);
    if (board->lacks_assembler && table->launches)
        say(phrase("these are the times of PTX. Those of machine code are truer, but %s",
                   missing_assembler(arena).text)
                .text);
    tell_of_ending(execution);
    /* A program that was cut short may have been about to ask. */
    bool has_ignored =
        !execution->signal && ignored_launches_print(stderr, arena, &execution->session);
    if (board->findings)
        say(phrase("%s, shown above", counted(board->findings, "hazard").text).text);
    if (folder)
        say(phrase("saved %s of %s in %s", grouped(table->saved).text,
                   counted(table->launches, "launch").text, folder)
                .text);
    if (board->has_refused)
        say(*board->unheard ? formatted(arena, "%.*s", (int)sizeof board->unheard, board->unheard)
                            : "not everything could be run or saved, as is said above");
    return execution->status                                     ? execution->status
           : board->has_refused                                  ? STATUS_BAD_INPUT
           : table->unfinished || board->findings || has_ignored ? STATUS_UNFINISHED
                                                                 : STATUS_OK;
}

ExitStatus command_exec(const Options *options, Error *error) {
    Arena arena = heap_arena();
    Exec job = {options, .table = {.arena = &arena}};
    Error second_error;
    bool has_run = attempt(&arena, error, run, &job),
         is_reported = read_launches(&arena, &job, has_run ? error : &second_error);
    int status = has_run ? sum_up(&arena, &job) : STATUS_BAD_INPUT;
    session_end(&job.execution.session);
    arena_free(&arena);
    if (!is_reported)
        return STATUS_BAD_INPUT;
    if (job.execution.signal && (status == STATUS_BAD_INPUT || status == STATUS_OK))
        status = SIGNAL_STATUS + job.execution.signal;
    return (ExitStatus)status;
}
