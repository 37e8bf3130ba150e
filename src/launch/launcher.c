/* A timed launch runs twice from one snapshot of memory:
 *
 * 1. The functional engine runs all of it, with the hazard checker if that is asked for. This gives
 *    the values and the exact instruction counts.
 * 2. The timing engine runs it again. If the launch is much longer than the budget, only its start
 *    is timed, and estimate.c projects the rest from the counts of step 1.
 *
 * Then memory goes back to what step 1 left. */
#include "launch/launcher.h"

#include "simt/link.h"

typedef struct {
    const LaunchRequest *request;
    const LaunchRequest *sass_request; /* the same launch as SASS, for launch_run_with_sass */
    Launch timed; /* for the timing engine; no instruction limit if that applies per block */
    Sim *sim;
    const Findings *findings;
    MemorySnapshot *before, *after;
    Results results;
} LaunchRun;

static void set_counts(Results *results, LineCounts *lines, const InstructionCount *counts) {
    for (int pc = 0; pc < results->launch->kernel->code.count; pc++) {
        lines[pc].issued = counts[pc].issued;
        lines[pc].threads = counts[pc].threads;
    }
    totals_count_work(results->launch->kernel, lines, &results->totals);
}

static MemorySnapshot *take_snapshot(ErrorContext *errors, Memory *memory) {
    MemorySnapshot *snapshot = memory_snapshot(memory);
    if (!snapshot)
        error_raise_no_memory(errors);
    return snapshot;
}

/* Takes memory back or forward to a snapshot, and frees the snapshot. */
static void restore_snapshot(ErrorContext *errors, Memory *memory, MemorySnapshot **snapshot) {
    if (!memory_restore(memory, *snapshot))
        error_raise_no_memory(errors);
    memory_snapshot_free(memory, *snapshot);
    *snapshot = NULL;
}

/* Runs `way`, and frees the run's snapshots and simulator, after an error too. */
static Results run_and_clean_up(ErrorContext *errors, void (*way)(ErrorContext *, void *),
                                LaunchRun run) {
    bool succeeded = error_try(errors->arena, errors->error, way, &run);
    memory_snapshot_free(&run.request->device->memory, run.before);
    memory_snapshot_free(&run.request->device->memory, run.after);
    sim_free(run.sim);
    if (!succeeded)
        error_propagate(errors);
    return run.results;
}

static FunctionalJob functional_job(const LaunchRequest *request) {
    return (FunctionalJob){.memory = &request->device->memory,
                           .code = request->code,
                           .launch = request->launch,
                           .threads = request->threads,
                           .progress = request->progress};
}

/* Only PTX says which accesses are ordered, so the checker runs the PTX of a SASS kernel. */
static void check_only(ErrorContext *errors, void *context) {
    LaunchRun *run = context;
    FunctionalJob job = functional_job(run->request);
    const SassInfo *sass = job.launch->kernel->sass;
    Launch launch;
    LoweredCode code;
    run->before = take_snapshot(errors, job.memory);
    if (sass) {
        launch = launch_with_kernel(errors->arena, job.launch, sass->ptx);
        code = lower_kernel(errors->arena, sass->ptx);
        job.launch = &launch;
        job.code = &code;
    }
    run->results.findings = hazards_find(errors, &job, run->before, false).findings;
    restore_snapshot(errors, job.memory, &run->before);
}

const Findings *launch_find_hazards(ErrorContext *errors, const LaunchRequest *request,
                                    int64_t instructions) {
    Launch launch = *request->launch;
    launch.max_instructions = MIN(launch.max_instructions, instructions);
    LaunchRequest limited = {.device = request->device,
                             .code = request->code,
                             .launch = &launch,
                             .threads = 1,
                             .progress = request->progress};
    return run_and_clean_up(errors, check_only, (LaunchRun){.request = &limited}).findings;
}

/* A kernel that comes to its limit of instructions gets no findings. A SASS kernel has its findings
 * by now, from its PTX. */
static FunctionalResult run_functional(ErrorContext *errors, LaunchRun *run) {
    const LaunchRequest *request = run->request;
    FunctionalJob job = functional_job(request);
    if (!request->checks_hazards || run->findings)
        return functional_run(errors, &job);
    CheckedRun checked = hazards_find(errors, &job, run->before, true);
    run->findings = checked.findings->is_whole ? checked.findings : NEW(errors->arena, Findings, 1);
    return checked.work;
}

static int64_t instructions_of(const LaunchRequest *request, const FunctionalResult *work) {
    int64_t instructions = 0;
    for (int pc = 0; pc < request->code->length; pc++)
        instructions += work->counts[pc].issued;
    return instructions;
}

/* `instructions` is the functional engine's count. Warps that spin issue more than that under the
 * timing engine, so the run may go past it, by at most the launch's limit. */
static void time_whole(LaunchRun *run, int64_t instructions) {
    const LaunchRequest *request = run->request;
    while (!sim_outcome(run->sim) &&
           sim_instructions(run->sim) - instructions < request->launch->max_instructions) {
        sim_run(run->sim, NEVER, ESTIMATE_BUDGET / 8);
        progress_report(request->timing_progress,
                        MIN(ratio((double)sim_instructions(run->sim), (double)instructions), 1),
                        sim_cycle(run->sim));
    }
}

/* Times the launch from the memory that it began with, and then puts back the functional engine's
 * memory. A launch of up to twice the budget is timed whole, since a sample that ends near the
 * launch's end says little, and the rest is cheap by then. */
static WarmupCounts run_timing(ErrorContext *errors, LaunchRun *run, const FunctionalResult *work) {
    const LaunchRequest *request = run->request;
    Memory *memory = &request->device->memory;
    int64_t instructions = instructions_of(request, work);
    WarmupCounts warmup = {0};
    run->after = take_snapshot(errors, memory);
    restore_snapshot(errors, memory, &run->before);
    if (instructions / 2 <= request->budget)
        time_whole(run, instructions);
    else
        warmup = estimate_sample(errors->arena, run->sim, request->budget, instructions,
                                 request->timing_progress);
    restore_snapshot(errors, memory, &run->after);
    return warmup;
}

static void run_engines(ErrorContext *errors, void *context) {
    LaunchRun *run = context;
    const LaunchRequest *request = run->request;
    const Launch *launch = request->launch;
    WarmupCounts warmup = {0};
    if (request->checks_hazards && launch->kernel->sass)
        run->findings = launch_find_hazards(errors, request, INT64_MAX);
    if (request->budget) {
        run->sim = sim_new(request->device, request->code, &run->timed, errors->error);
        if (!run->sim)
            error_propagate(errors);
    }
    if (request->budget || (request->checks_hazards && !run->findings))
        run->before = take_snapshot(errors, &request->device->memory);
    /* The functional engine goes first, since it sees sooner that a kernel is endless. */
    FunctionalResult work = run_functional(errors, run);
    if (run->sim && work.state.outcome != OUTCOME_LIMIT)
        warmup = run_timing(errors, run, &work);
    Results *results = &run->results;
    LineCounts *lines = NEW(errors->arena, LineCounts, request->code->length);
    *results =
        (Results){.launch = launch,
                  .totals = {.outcome = work.state.outcome,
                             .divergent_branches = work.state.divergent_branches,
                             .blocks_started = work.blocks_started,
                             .blocks_done = work.blocks_done},
                  .lines = lines,
                  .message = span_string(errors->arena, span_literal(work.state.message.text)),
                  .stopped_at = work.state.stopped_at,
                  .fault = work.state.fault,
                  .printed = work.printed,
                  .findings = run->findings,
                  .ptx_instructions = instructions_of(request, &work)};
    Outcome timed = run->sim ? sim_outcome(run->sim) : OUTCOME_RUNNING;
    if (timed == work.state.outcome) {
        results->totals = sim_totals(run->sim);
        sim_line_counts(run->sim, lines);
    } else if (warmup.lines && work.state.outcome == OUTCOME_FINISHED) {
        results->totals = estimate_project(errors->arena, run->sim, &warmup, &work, lines);
        results->is_estimated = true;
    } else {
        set_counts(results, lines, work.counts);
        return;
    }
    results->has_clock = true;
}

Results launch_run(ErrorContext *errors, const LaunchRequest *request) {
    LaunchRun run = {.request = request, .timed = *request->launch};
    if (run.timed.limits_each_block)
        run.timed.max_instructions = INT64_MAX;
    return run_and_clean_up(errors, run_engines, run);
}

static void run_ptx_then_sass(ErrorContext *errors, void *context) {
    LaunchRun *run = context;
    Memory *memory = &run->request->device->memory;
    LaunchRequest untimed = *run->request;
    untimed.budget = 0;
    run->before = take_snapshot(errors, memory);
    Results ptx_results = run->results = launch_run(errors, &untimed);
    if (ptx_results.totals.outcome == OUTCOME_LIMIT)
        return;
    run->after = take_snapshot(errors, memory);
    bool is_timed = ptx_results.totals.outcome == OUTCOME_FINISHED;
    if (is_timed) {
        restore_snapshot(errors, memory, &run->before);
        run->before = take_snapshot(errors, memory);
        run->results = launch_run(errors, run->sass_request);
        is_timed = run->results.totals.outcome == OUTCOME_FINISHED;
    }
    /* A launch that does not finish is timed as PTX, since the PTX tells why it stopped. */
    if (!is_timed) {
        LaunchRequest unchecked = *run->request;
        unchecked.checks_hazards = false;
        restore_snapshot(errors, memory, &run->before);
        run->results = launch_run(errors, &unchecked);
    }
    restore_snapshot(errors, memory, &run->after);
    run->results.printed = ptx_results.printed;
    run->results.findings = ptx_results.findings;
    run->results.ptx_instructions = ptx_results.totals.counters.instructions;
}

Results launch_run_with_sass(ErrorContext *errors, const LaunchRequest *request,
                             const Launch *launch, const LoweredCode *code) {
    LaunchRequest sass_request = *request;
    sass_request.launch = launch;
    sass_request.code = code;
    sass_request.checks_hazards = false;
    return run_and_clean_up(errors, run_ptx_then_sass,
                            (LaunchRun){.request = request, .sass_request = &sass_request});
}

void launch_borrow_times(Arena *arena, Results *results, const Results *earlier,
                         const Launch *launch) {
    int count = launch->kernel->code.count;
    Totals functional_totals = results->totals;
    LineCounts *lines =
        memcpy(NEW(arena, LineCounts, count), earlier->lines, count * sizeof *lines);
    results->totals = earlier->totals;
    estimate_scale(&results->totals, lines, count,
                   ratio((double)results->ptx_instructions, (double)earlier->ptx_instructions));
    /* The functional run has counted the PTX exactly. The counts of SASS can only be scaled. */
    for (int pc = 0; pc < count && !launch->kernel->sass; pc++) {
        lines[pc].issued = results->lines[pc].issued;
        lines[pc].threads = results->lines[pc].threads;
    }
    if (!launch->kernel->sass)
        results->totals.divergent_branches = functional_totals.divergent_branches;
    totals_count_work(launch->kernel, lines, &results->totals);
    results->launch = launch;
    results->lines = lines;
    results->has_clock = results->is_estimated = true;
}
