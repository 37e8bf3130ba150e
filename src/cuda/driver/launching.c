/* The launches of one kernel with one shape are a series. Its first ones are timed, until they have
 * spent a few budgets. Later ones only compute their values, and borrow the last one's times in
 * proportion to their instructions, unless that has come to differ much. */
#include "cuda/driver/launching.h"

#include "cuda/driver/buffers.h"
#include "cuda/driver/launch_messages.h"
#include "cuda/driver/printf_buffer.h"
#include "cuda/driver/streams.h"
#include "cuda/session/launch_saving.h"
#include "host/allocation.h"
#include "host/progress_bar.h"
#include "report/line_costs.h"
#include "report/report.h"
#include "report/summary.h"
#include "simt/link.h"

#include <math.h>
#include <signal.h>
#include <stdlib.h>

/* In instructions. Setting up a timed run is charged as some. */
enum { SERIES_BUDGET = 2 * ESTIMATE_BUDGET, SETUP_COST = 40000 };
#define MOST_DRIFT 0.25

struct Series {
    int64_t spent, saved;
    Results sample; /* only its figures; once the budget is spent */
    bool is_of_machine_code;
    const char *scenario;
};

typedef struct {
    CudaFunction *function;
    const Launch *launch;
    Series *series;
    int64_t number;
    ProgressBar progress;
    MemorySnapshot *before; /* if only a failure is to be saved */
    bool is_saved;
    Results results;
} LaunchJob;

static Series *series_of(CudaFunction *function, const Launch *launch) {
    Phrase key = phrase("%s %ld", summary_launch_shape(launch).text, (long)launch->shared_bytes);
    const Name *known = names_find(&function->shapes, span_literal(key.text));
    if (known)
        return function->series.items[known->value];
    names_set(&function->shapes, &cuda_context.arena,
              span_literal(arena_format(&cuda_context.arena, "%s", key.text)),
              function->series.count);
    Series *series = NEW(&cuda_context.arena, Series, 1);
    series->scenario = "";
    return *APPEND(&cuda_context.arena, function->series) = series;
}

static bool show(LaunchJob *job, const char *doing, double share) {
    ControlBlock *control = cuda_context.session.control;
    if (control->is_stopped) {
        progress_bar_clear(&job->progress);
        raise(SIGKILL);
    }
    if (!*control->running_kernel)
        snprintf(control->running_kernel, sizeof control->running_kernel, "%s",
                 job->launch->kernel->name);
    if (progress_bar_is_due(&job->progress))
        progress_bar_show(&job->progress, share,
                          phrase("%s %s", doing, job->launch->kernel->name).text);
    return true;
}

static bool show_running(void *job, double share, Cycle cycle) {
    (void)cycle;
    return show(job, "running", share);
}

static bool show_timing(void *job, double share, Cycle cycle) {
    (void)cycle;
    return show(job, "timing", share);
}

static void save(LaunchJob *job) {
    const CudaModule *binary = job->function->binary;
    SaveRequest saving = {
        &cuda_context.session, job->launch, &cuda_context.device->memory, binary->texts.items,
        binary->texts.count,   job->number, job->function->listing,       NULL};
    Arena arena = {0};
    Error error;
    job->is_saved = error_try(&arena, &error, launch_saving_write, &saving);
    if (job->is_saved)
        job->series->scenario = arena_format(&cuda_context.arena, "%s", saving.name);
    else if (message_is_first(error.message))
        message_print("a launch of %s is not saved: %s", job->launch->kernel->name, error.message);
    job->series->saved++;
    cuda_context.session.control->saved++;
    arena_free(&arena);
}

/* Past the limits, a kernel's first launch is still saved, and so is one that fails. */
static bool is_due_for_saving(const LaunchJob *job) {
    const ControlBlock *control = cuda_context.session.control;
    const SaveLimits *limits = &control->settings.saving;
    bool is_first = job->function->series.count == 1 && job->series->saved == 0;
    return is_first || (job->series->saved < limits->per_series &&
                        control->saved < limits->launches && control->saved_bytes < limits->bytes);
}

static void keep_sample(Series *series, const Results *results) {
    size_t bytes = results->launch->kernel->code.count * sizeof(LineCounts);
    bool has_room = series->sample.lines &&
                    series->is_of_machine_code == (results->launch->kernel->sass != NULL);
    LineCounts *lines =
        has_room ? (LineCounts *)series->sample.lines : arena_take(&cuda_context.arena, bytes, 1);
    series->sample = (Results){.totals = results->totals,
                               .lines = memcpy(lines, results->lines, bytes),
                               .ptx_instructions = results->ptx_instructions};
    series->is_of_machine_code = results->launch->kernel->sass;
}

static void run(ErrorContext *errors, void *context) {
    LaunchJob *job = context;
    Series *series = job->series;
    const SessionSettings *settings = &cuda_context.session.control->settings;
    bool borrows = settings->budget < NEVER && series->spent >= SERIES_BUDGET;
    const CudaFunction *function = job->function;
    const LaunchRequest request = {cuda_context.device,
                                   &function->code,
                                   job->launch,
                                   borrows ? 0 : settings->budget,
                                   settings->threads,
                                   !settings->skips_hazards,
                                   .progress = {show_running, job},
                                   {show_timing, job}};
    Launch *as_machine_code = NEW(errors->arena, Launch, 1);
    if (function->sass_kernel)
        *as_machine_code = launch_with_kernel(errors->arena, job->launch, function->sass_kernel);
    Results *results = &job->results;
    *results = request.budget && function->sass_kernel
                   ? launch_run_with_sass(errors, &request, as_machine_code, &function->sass_code)
                   : launch_run(errors, &request);
    int64_t instructions = results->totals.counters.instructions;
    if (borrows && results->totals.outcome == OUTCOME_FINISHED) {
        launch_borrow_times(errors->arena, results, &series->sample,
                            series->is_of_machine_code ? as_machine_code : job->launch);
        if (fabs(ratio((double)results->ptx_instructions, (double)series->sample.ptx_instructions) -
                 1) > MOST_DRIFT)
            series->spent = SERIES_BUDGET / 2;
    } else if (results->has_clock) {
        series->spent += MIN(instructions, ESTIMATE_BUDGET) + SETUP_COST;
        if (series->spent >= SERIES_BUDGET)
            keep_sample(series, results);
    }
}

static void record(const LaunchJob *job, double microseconds) {
    const Results *results = &job->results;
    const Kernel *kernel = results->launch->kernel;
    int count = 0;
    LineCost *costs = line_costs(results->launch, results->lines, &count);
    const LineCost *costliest = line_costs_worst(kernel, costs, count);
    Phrase shape = summary_launch_shape(job->launch), line = line_label(kernel, costliest),
           text = line_text(kernel, costliest),
           limit = results->has_clock ? summary_bottleneck(results->launch, &results->totals)
                                      : (Phrase){""};
    free(costs);
    LaunchRecord record = {job->number,
                           kernel->name,
                           shape.text,
                           results->totals.outcome,
                           results->message,
                           results->has_clock,
                           results->is_estimated,
                           microseconds,
                           totals_achieved_occupancy(job->launch, &results->totals),
                           limit.text,
                           line.text,
                           text.text,
                           job->series->scenario,
                           job->is_saved,
                           NULL};
    if (cuda_context.session.control->settings.has_report) {
        const int64_t *blocks = job->launch->blocks, *threads = job->launch->threads;
        record.report = json_pack("{s:o, s:[iii], s:[iii]}", "kernel", json_of_text(kernel->name),
                                  "blocks", (int)blocks[0], (int)blocks[1], (int)blocks[2],
                                  "threads", (int)threads[0], (int)threads[1], (int)threads[2]);
        json_object_update_new(record.report, report_json(kernel->name, "base", results));
    }
    if (!session_add_record(&cuda_context.session, &record) && message_is_first("full")) {
        message_print("cannot write in '%s', so launches are missing from the results",
                      cuda_context.session.folder);
        cuda_context.session.control->has_refused = true;
    }
}

static void finish(LaunchJob *job, CudaStream *stream) {
    const Results *results = &job->results;
    double microseconds = results->has_clock
                              ? (double)results->totals.cycles / (double)cuda_context.gpu.clock_mhz
                              : 0;
    stream_launch(stream, volume(job->launch->blocks),
                  microseconds +
                      (results->has_clock ? (double)cuda_context.gpu.launch_ns / 1000 : 0));
    const Kernel *kernel = results->launch->kernel;
    if (!kernel->sass && job->function->sass_kernel &&
        results->totals.outcome == OUTCOME_FINISHED &&
        message_is_first(phrase("%p as PTX", (void *)job->function).text))
        message_print("a launch of %s is timed as PTX, since its machine code does not finish",
                      kernel->name);
    printf_buffer_add(results->printed);
    if (results->printed.lost && message_is_first("lost"))
        message_print("%s; cudaLimitPrintfFifoSize raises it",
                      summary_lost_output(job->launch, results->printed).text);
    launch_messages_print_findings(results);
    if (results->totals.outcome != OUTCOME_FINISHED)
        cuda_context.pending_error = launch_messages_print_stop(results);
    if (cuda_context.pending_error && job->before &&
        memory_restore(&cuda_context.device->memory, job->before))
        save(job);
    record(job, microseconds);
}

CudaError run_in_series(CudaFunction *function, const Launch *launch, CudaStream *stream) {
    ControlBlock *control = cuda_context.session.control;
    LaunchJob job = {function, launch, series_of(function, launch), ++control->launches,
                     .progress = progress_bar_start()};
    buffers_note_host_writes();
    if (*control->settings.saving.folder && is_due_for_saving(&job))
        save(&job);
    else if (*control->settings.saving.folder)
        job.before = memory_snapshot(&cuda_context.device->memory);
    Arena arena = {0};
    Error error;
    bool has_run = error_try(&arena, &error, run, &job);
    progress_bar_clear(&job.progress);
    *control->running_kernel = '\0';
    if (has_run)
        finish(&job, stream);
    memory_snapshot_free(&cuda_context.device->memory, job.before);
    arena_free(&arena);
    return has_run ? cudaSuccess
                   : function_mark_unrunnable(function, cudaErrorLaunchOutOfResources, &error);
}
