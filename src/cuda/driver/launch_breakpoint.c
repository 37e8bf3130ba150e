#include "cuda/driver/launch_breakpoint.h"

#include "functional/functional.h"
#include "host/allocation.h"
#include "scenario/break_sites.h"
#include "simt/inspect/break_probes.h"

typedef struct {
    const LaunchJob *job;
    bool is_met;
} ProbedRun;

static void run_with_probes(ErrorContext *errors, void *context) {
    ProbedRun *run = context;
    const SessionSettings *settings = &cuda_context.session.control->settings;
    const Launch *launch = run->job->launch;
    const ConditionNode *const *sites =
        break_sites_find(errors, launch->kernel,
                         breakpoint_parse(errors, span_literal(settings->breakpoint), &(Names){0}));
    if (!sites)
        return;
    BreakProbes *probes = break_probes_insert(errors->arena, &run->job->function->code, sites);
    functional_run(errors, &(FunctionalJob){.memory = &cuda_context.device->memory,
                                            .code = &probes->code,
                                            .launch = launch,
                                            .threads = settings->threads});
    run->is_met = probes->is_met;
}

/* A condition that is wrong for this kernel may be meant for another, and the screen reports it. */
bool launch_breakpoint_is_met(const LaunchJob *job) {
    if (!*cuda_context.session.control->settings.breakpoint || !job->before)
        return false;
    ProbedRun run = {.job = job};
    Arena arena = {0};
    Error ignored;
    error_try(&arena, &ignored, run_with_probes, &run);
    arena_free(&arena);
    if (!memory_restore(&cuda_context.device->memory, job->before))
        allocation_fail();
    return run.is_met;
}
