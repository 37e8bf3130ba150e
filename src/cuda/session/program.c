#include "cuda/session/program.h"

#include "cuda/session/packed_gpu.h"
#include "cuda/session/program_advice.h"
#include "host/allocation.h"
#include "host/interrupts.h"

#include <stdlib.h>

enum { KEPT_PER_SERIES = 32, MAX_KEPT = 2000, MAX_LISTED = 100000 };

static void add_launch(void *context, const LaunchRecord *record) {
    Program *program = context;
    kernel_table_add(&program->kernels, record);
    if (!*record->scenario || (program->launches.count >= MAX_LISTED && !record->is_saved))
        return;
    LaunchRecord copy = launch_record_copy(&program->arena, record);
    copy.scenario =
        arena_format(&program->arena, "%s/%s", program->execution.session.folder, copy.scenario);
    *APPEND(&program->arena, program->launches) = copy;
}

static void read_results(Arena *arena, Program *program) {
    const Session *session = &program->execution.session;
    const SourceLocation *lines = call_sites_read(arena, session);
    GpuConfig gpu = packed_gpu_read(session->control->packed_gpu);
    ProgramFindings findings = program_findings_read(arena, session, lines);
    if (program->execution.has_terminal)
        program_findings_print(stderr, &findings);
    program->kernels.arena = arena;
    launch_record_read_all(arena, session, add_launch, program);
    program->timeline = timeline_read(arena, session, lines);
    program->times = time_table_of(&program->timeline);
    program->advice = program_advice_find(arena, &program->timeline, &gpu);
    program->problems =
        program_problems_list(arena, &program->execution, &program->kernels, &findings);
}

static void run(ErrorContext *errors, void *context) {
    Program *program = context;
    Execution *execution = &program->execution;
    execution_run(errors, execution);
    read_results(errors->arena, program);
    bool has_work = program->launches.count || program->times.rows[TIME_LIBRARIES].count;
    /* An error quotes the last line that the program printed. */
    const char *last = execution->output + strlen(execution->output);
    for (last -= last > execution->output; last > execution->output && last[-1] != '\n';)
        last--;
    if (execution->is_cancelled || (execution->signal && !has_work))
        error_raise(errors, (Span){0}, "%s was stopped%s%s", execution->command[0],
                    *last ? ": " : "", last);
    if (!has_work)
        error_raise(errors, (Span){0}, "%s launched no kernel that can be shown%s%s",
                    execution->command[0], *last ? ": " : "", last);
}

Program *program_run(const Execution *request, Error *error) {
    Program *program = allocation_zeroed(1, sizeof *program);
    program->execution = (Execution){.command = request->command,
                                     .assignments = request->assignments,
                                     .settings = session_default_settings(),
                                     .has_terminal = request->has_terminal,
                                     .progress = request->progress};
    program->execution.settings.has_call_sites = true;
    program->execution.settings.wanted_launch = request->settings.wanted_launch;
    memcpy(program->execution.settings.breakpoint, request->settings.breakpoint,
           sizeof request->settings.breakpoint);
    program->execution.settings.saving = (SaveLimits){.folder = ".",
                                                      .per_series = KEPT_PER_SERIES,
                                                      .launches = MAX_KEPT,
                                                      .bytes = MAX_ARRAY_BYTES};
    bool has_run = error_try(&program->arena, error, run, program);
    /* Ctrl-C before the visualizer opens stops only the program. Any other signal ends us too. */
    int signal = program->execution.signal == SIGINT && request->has_terminal
                     ? 0
                     : program->execution.signal;
    if (has_run && !signal)
        return program;
    program_free(program);
    if (signal) {
        error_set(error, (Span){0}, "%s was stopped", request->command[0]);
        raise(signal);
    }
    return NULL;
}

void program_free(Program *program) {
    if (!program)
        return;
    session_end(&program->execution.session);
    arena_free(&program->arena);
    free(program);
}

const KernelRow *program_kernel(const Program *program, const char *name) {
    const Name *known = names_find(&program->kernels.by_name, span_literal(name));
    return known ? &program->kernels.rows.items[known->value] : NULL;
}

int program_find_launch(const Program *program, int64_t number) {
    for (int i = 0; i < program->launches.count; i++)
        if (program->launches.items[i].number == number)
            return i;
    return -1;
}

int program_find_counterpart(const Program *program, const Program *other, int index) {
    const char *kernel = other->launches.items[index].kernel;
    int before = 0, found = -1;
    for (int i = 0; i < index; i++)
        before += strcmp(other->launches.items[i].kernel, kernel) == 0;
    for (int i = 0; i < program->launches.count && before >= 0; i++) {
        if (strcmp(program->launches.items[i].kernel, kernel) == 0) {
            found = i;
            before--;
        }
    }
    return found;
}
