#include "cuda/driver/launch_recording.h"

#include "cuda/driver/launch_breakpoint.h"
#include "cuda/driver/messages.h"
#include "cuda/session/launch_record.h"
#include "cuda/session/launch_saving.h"
#include "report/json.h"
#include "report/json_report.h"
#include "report/line_costs.h"
#include "report/summary.h"

#include <stdlib.h>

static void save(LaunchJob *job) {
    const CudaModule *module = job->function->module;
    SaveRequest saving = {.session = &cuda_context.session,
                          .launch = job->launch,
                          .device = cuda_context.device,
                          .texts = module->ptx_texts.items,
                          .text_count = module->ptx_texts.count,
                          .number = job->number,
                          .listing = job->function->listing};
    Arena arena = {0};
    Error error;
    job->is_saved = error_try(&arena, &error, launch_saving_write, &saving);
    if (job->is_saved)
        job->series->scenario = arena_format(&cuda_context.arena, "%s", saving.name);
    else if (message_is_first(error.message))
        message_print("a launch of %s is not saved: %s", job->launch->kernel->name, error.message);
    job->series->saved += !job->is_retried;
    cuda_context.session.control->saved += !job->is_retried;
    arena_free(&arena);
}

/* The launch that the user wants to open and a kernel's first launch are saved even past the
 * limits. The launches just before the wanted one count as a series, for the way back from it. */
static bool is_due_for_saving(const LaunchJob *job) {
    const ControlBlock *control = cuda_context.session.control;
    const SaveLimits *limits = &control->settings.saving;
    if (job->is_retried)
        return job->was_saved;
    int64_t ahead = control->settings.wanted_launch - job->number;
    if (ahead == 0 || (job->function->series.count == 1 && job->series->saved == 0))
        return true;
    bool is_just_before_wanted = ahead > 0 && ahead < limits->per_series,
         is_early = job->series->saved < limits->per_series && control->saved < limits->launches;
    return (is_just_before_wanted || is_early) && control->saved_bytes < limits->bytes;
}

static void add_results(ErrorContext *errors, void *context) {
    const LaunchJob *job = context;
    launch_saving_add_results(errors, &cuda_context.session, job->series->scenario, &job->results);
}

/* The line that causes the main flaw, or else the one at which warps wait the most. */
static LineCost blamed_line(const Results *results) {
    const Advice *advice = summary_main_advice(results);
    if (advice && advice->place_count)
        return line_of_instruction(results->launch->kernel, advice->places->pc);
    int count = 0;
    LineCost *costs = line_costs(results->launch, results->lines, &count),
             worst = *line_costs_worst(results->launch->kernel, costs, count);
    free(costs);
    return worst;
}

void launch_recording_begin(LaunchJob *job) {
    /* Every launch starts on a settled device, so that saving one does not change its time. */
    device_settle(cuda_context.device);
    if (!*cuda_context.session.control->settings.saving.folder)
        return;
    static int64_t hits;
    if (is_due_for_saving(job)) {
        save(job);
        return;
    }
    job->before = memory_snapshot(&cuda_context.device->memory);
    if (hits < cuda_context.session.control->settings.saving.per_series &&
        launch_breakpoint_is_met(job)) {
        hits++;
        save(job);
    }
}

void launch_recording_end(LaunchJob *job, double microseconds) {
    if (cuda_context.pending_error && job->before && !job->is_saved &&
        memory_restore(&cuda_context.device->memory, job->before))
        save(job);
    if (job->is_saved && job->results.has_clock &&
        job->results.totals.outcome == OUTCOME_FINISHED) {
        Arena arena = {0};
        Error error;
        if (!error_try(&arena, &error, add_results, job) && message_is_first(error.message))
            message_print("%s", error.message);
        arena_free(&arena);
    }
    const Results *results = &job->results;
    const Kernel *kernel = results->launch->kernel;
    LineCost costliest = blamed_line(results);
    Phrase shape = summary_launch_shape(job->launch), line = line_label(kernel, &costliest),
           text = line_text(kernel, &costliest),
           limit = results->has_clock ? summary_verdict(results) : (Phrase){""};
    LaunchRecord record = {.number = job->number,
                           .kernel = kernel->name,
                           .shape = shape.text,
                           .outcome = results->totals.outcome,
                           .message = results->message,
                           .has_clock = results->has_clock,
                           .is_estimated = results->is_estimated,
                           .microseconds = microseconds,
                           .occupancy = totals_achieved_occupancy(job->launch, &results->totals),
                           .bottleneck = limit.text,
                           .line = line.text,
                           .line_text = text.text,
                           .advice = results->advice,
                           .scenario = job->series->scenario,
                           .is_saved = job->is_saved};
    if (cuda_context.session.control->settings.has_report) {
        const int64_t *blocks = job->launch->blocks, *threads = job->launch->threads;
        record.report = json_pack("{s:o, s:[iii], s:[iii]}", "kernel", json_of_text(kernel->name),
                                  "blocks", (int)blocks[0], (int)blocks[1], (int)blocks[2],
                                  "threads", (int)threads[0], (int)threads[1], (int)threads[2]);
        json_object_update_new(record.report, report_json(kernel->name, "base", results));
    }
    if (!launch_record_append(&cuda_context.session, &record) && message_is_first("full")) {
        message_print("cannot write in '%s', so launches are missing from the results",
                      cuda_context.session.folder);
        cuda_context.session.control->has_refused = true;
    }
}
