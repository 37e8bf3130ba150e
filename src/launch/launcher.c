/* A launch goes through these steps:
 *
 * 1. The functional engine runs all of it, with the hazard checker if that is asked for. This gives
 *    the values, the exact instruction counts, and a profile of its use of memory. A launch that
 *    repeats an earlier one's accesses takes that one's profile and verdict; see access_memo.h.
 * 2. If its series has an earlier launch with a like signature, it borrows that launch's times.
 * 3. Otherwise the timed engine runs it again, from a snapshot of memory. Of a long launch only a
 *    sample is timed. Then memory goes back to what step 1 left.
 * 4. The advisor tries repairs on a miniature of it, unless a like launch has had that done.
 *
 * If the launch was not timed to its end, its profile is played on L2. */
#include "launch/launcher.h"

#include "launch/clock_reads.h"
#include "launch/sampling.h"
#include "launch/sass_work.h"
#include "simt/link.h"

typedef struct {
    const LaunchRequest *request;
    Launch timed; /* for the timed engine; no instruction limit if that applies per block */
    Sim *sim;
    const Findings *findings;
    Profile *profile; /* that the functional engine fills in, or null */
    LaunchAccesses accesses;
    bool may_estimate; /* if not, the launch is timed whole or not at all */
    FunctionalResult work;
    MemorySnapshot *before, *after;
    const MemorySnapshot *callers_before; /* for launch_advise */
    Results results;
} LaunchRun;

static MemorySnapshot *take_snapshot(ErrorContext *errors, Memory *memory) {
    MemorySnapshot *snapshot = memory_snapshot(memory);
    if (!snapshot)
        error_raise_no_memory(errors);
    return snapshot;
}

static void restore_snapshot(ErrorContext *errors, Memory *memory, const MemorySnapshot *snapshot) {
    if (!memory_restore(memory, snapshot))
        error_raise_no_memory(errors);
}

/* Runs `way`, and frees the run's snapshots, simulator and profile, after an error too. */
static Results run_and_clean_up(ErrorContext *errors, void (*way)(ErrorContext *, void *),
                                LaunchRun run) {
    bool succeeded = error_try(errors->arena, errors->error, way, &run);
    memory_snapshot_free(&run.request->device->memory, run.before);
    memory_snapshot_free(&run.request->device->memory, run.after);
    sim_free(run.sim);
    profile_free_traces(run.profile);
    if (!succeeded)
        error_propagate(errors);
    return run.results;
}

static FunctionalJob functional_job(const LaunchRequest *request) {
    return (FunctionalJob){.memory = &request->device->memory,
                           .code = request->code,
                           .launch = request->launch,
                           .threads = request->threads,
                           .progress = request->progress,
                           .polls = request->polls,
                           .records_touches = request->touched};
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
    restore_snapshot(errors, job.memory, run->before);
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
    job.profile = run->profile;
    if (!request->checks_hazards || run->findings)
        return functional_run(errors, &job);
    CheckedRun checked = hazards_find(errors, &job, run->before, true);
    run->findings = checked.findings->is_whole ? checked.findings : NEW(errors->arena, Findings, 1);
    return checked.work;
}

Results launch_untimed_results(Arena *arena, const Launch *launch, const FunctionalResult *work) {
    int length = launch->kernel->code.count;
    LineCounts *lines = NEW(arena, LineCounts, length);
    for (int pc = 0; pc < length; pc++) {
        lines[pc].issued = work->counts[pc].issued;
        lines[pc].threads = work->counts[pc].threads;
    }
    Results results = {.launch = launch,
                       .totals = {.outcome = work->state.outcome,
                                  .divergent_branches = work->state.divergent_branches,
                                  .blocks_started = work->blocks_started,
                                  .blocks_done = work->blocks_done},
                       .lines = lines,
                       .message = span_string(arena, span_literal(work->state.message.text)),
                       .stopped_at = work->state.stopped_at,
                       .fault = work->state.fault,
                       .printed = work->printed,
                       .ptx_instructions = functional_instructions(work, length)};
    totals_count_work(launch->kernel, lines, &results.totals);
    return results;
}

/* Warps that spin issue more under the timed engine than under the functional engine, so the run
 * may go past the functional engine's count, by at most the launch's limit. */
static void time_to_the_end(LaunchRun *run) {
    const LaunchRequest *request = run->request;
    int64_t instructions = run->results.ptx_instructions;
    while (!sim_outcome(run->sim) &&
           sim_instructions(run->sim) - instructions < request->launch->max_instructions) {
        sim_run(run->sim, NEVER, PROGRESS_INSTRUCTIONS);
        progress_report(request->timing_progress,
                        MIN(ratio((double)sim_instructions(run->sim), (double)instructions), 1),
                        sim_cycle(run->sim));
    }
}

static void start_sim(ErrorContext *errors, LaunchRun *run, const Launch *launch,
                      const LoweredCode *code) {
    restore_snapshot(errors, &run->request->device->memory, run->before);
    sim_free(run->sim);
    run->timed = *launch;
    if (launch->limits_each_block)
        run->timed.max_instructions = INT64_MAX;
    run->sim = sim_new(run->request->device, code, &run->timed, errors->error);
    if (!run->sim)
        error_propagate(errors);
}

static KnownWork known_work(ErrorContext *errors, LaunchRun *run, const Launch *launch,
                            const LoweredCode *code) {
    const Profile *profile = run->accesses.profile;
    if (launch == run->request->launch)
        return (KnownWork){.functional = run->work,
                           .demand = profile_demand(profile, profile->count)};
    FunctionalJob job = functional_job(run->request);
    job.launch = launch;
    job.code = code;
    job.records_touches = false;
    job.polls = NULL;
    restore_snapshot(errors, job.memory, run->before);
    return sass_work_count(errors, &job, &run->work, profile);
}

/* The profile is played on a copy of L2, which takes the place of the sample's L2 if the sample is
 * enough. */
static bool time_sample(ErrorContext *errors, LaunchRun *run, KnownWork *known, int64_t budget,
                        Totals *totals, LineCounts *lines) {
    const LaunchRequest *request = run->request;
    Device *device = request->device, replayed = *device;
    size_t bytes = device_l2_bytes(device);
    replayed.l2_lines =
        memcpy(arena_take_aligned(errors->arena, bytes, 1), device->l2_lines, bytes);
    known->profile = run->accesses.profile;
    known->trace = &run->accesses.trace;
    known->dram_sectors = l2_replay(&replayed, known->trace);
    if (!sampling_project(errors->arena, run->sim, budget, known, request->timing_progress, totals,
                          lines))
        return false;
    memcpy(device->l2_lines, replayed.l2_lines, bytes);
    /* A projection can be far off in traffic that does not bear on the time. */
    if (known->trace->is_whole && !run->timed.kernel->local_bytes)
        totals->counters.traffic.moved[LEVEL_DRAM] = known->dram_sectors;
    sim_end_at(run->sim, totals->cycles);
    return true;
}

/* Times the launch as PTX or as SASS. Returns false, and gives no times, unless the timed engine
 * comes to the same end as the functional engine did.
 *
 * A launch of up to twice the budget is timed whole, since a sample that ends near the launch's end
 * says little. SASS may be several times as long as its PTX, so it is counted sooner. */
static bool time_as(ErrorContext *errors, LaunchRun *run, const Launch *launch,
                    const LoweredCode *code) {
    const LaunchRequest *request = run->request;
    Results *results = &run->results;
    int64_t budget = sampling_budget(launch, results->ptx_instructions, request->budget);
    bool may_sample = run->may_estimate && results->ptx_instructions > budget;
    KnownWork known = may_sample ? known_work(errors, run, launch, code) : (KnownWork){0};
    if (may_sample && known.functional.state.outcome != OUTCOME_FINISHED)
        return false;
    start_sim(errors, run, launch, code);
    LineCounts *lines = NEW(errors->arena, LineCounts, code->length);
    Totals totals;
    results->is_estimated = may_sample &&
                            functional_instructions(&known.functional, code->length) / 2 > budget &&
                            time_sample(errors, run, &known, budget, &totals, lines);
    if (!results->is_estimated) {
        time_to_the_end(run);
        totals = sim_totals(run->sim);
        sim_line_counts(run->sim, lines);
    }
    if (totals.outcome != results->totals.outcome)
        return false;
    results->launch = launch;
    results->totals = totals;
    results->lines = lines;
    return results->has_clock = true;
}

/* A launch that does not finish is timed as PTX, since the PTX tells why it stopped. It leaves L2
 * and the clock as it found them, so that it can still be saved with both. */
static void time_launch(ErrorContext *errors, LaunchRun *run, bool shows_clock) {
    const LaunchRequest *request = run->request;
    Results *results = &run->results;
    bool has_finished = results->totals.outcome == OUTCOME_FINISHED;
    Device *device = request->device;
    void *at_start = has_finished ? NULL
                                  : memcpy(arena_take(errors->arena, device->persistent_bytes, 1),
                                           device->persistent, device->persistent_bytes);
    run->after = take_snapshot(errors, &device->memory);
    if (!(request->sass_launch && has_finished &&
          time_as(errors, run, request->sass_launch, request->sass_code)))
        time_as(errors, run, request->launch, request->code);
    if (at_start)
        memcpy(device->persistent, at_start, device->persistent_bytes);
    if (shows_clock && has_finished && results->has_clock) {
        results->printed = sim_printed(run->sim);
        results->printed.text =
            arena_string(errors->arena, results->printed.bytes ? results->printed.text : "",
                         results->printed.bytes);
    } else {
        restore_snapshot(errors, &request->device->memory, run->after);
    }
}

static void borrow_or_time(ErrorContext *errors, LaunchRun *run) {
    const LaunchRequest *request = run->request;
    const Kernel *kernel = request->launch->kernel;
    Signature signature = signature_of(&run->work, &run->accesses);
    const TimedLaunch *earlier = series_find(request->series, request->launch, &signature);
    if (earlier) {
        series_borrow_times(errors->arena, &run->results, earlier,
                            earlier->kept.is_sass ? request->sass_launch : request->launch);
        l2_replay(request->device, &run->accesses.trace);
        request->device->persistent->clock += run->results.totals.cycles;
        return;
    }
    time_launch(errors, run, false);
    if (run->results.has_clock)
        series_add(request->series, kernel, &signature, &run->results);
}

/* Runs the launch with nothing but a fingerprint. Returns false, and leaves memory as it was,
 * unless the series knows that fingerprint. */
static bool run_as_known(ErrorContext *errors, LaunchRun *run) {
    const LaunchRequest *request = run->request;
    FunctionalJob job = functional_job(request);
    job.profile = profile_new(errors->arena, request->device, job.launch, PROFILE_FINGERPRINT);
    run->work = functional_run(errors, &job);
    const LaunchAccesses *known =
        access_memo_find(&request->series->memo, profile_fingerprint(job.profile));
    if (!known || run->work.state.outcome != OUTCOME_FINISHED) {
        restore_snapshot(errors, job.memory, run->before);
        return false;
    }
    run->accesses = *known;
    return true;
}

static void run_in_full(ErrorContext *errors, LaunchRun *run, ProfileParts parts) {
    const LaunchRequest *request = run->request;
    if (parts)
        run->profile = profile_new(errors->arena, request->device, request->launch, parts);
    run->work = run_functional(errors, run);
    if (!parts || run->work.state.outcome != OUTCOME_FINISHED)
        return;
    run->accesses.profile = run->profile;
    if (parts & PROFILE_TRACES)
        run->accesses.trace =
            l2_trace_from(errors->arena, run->profile,
                          request->sass_launch ? request->sass_launch : request->launch);
    if ((parts & PROFILE_FINGERPRINT) && (!run->findings || run->findings->holds_for_any_data))
        access_memo_add(&request->series->memo, request->series->arena,
                        profile_fingerprint(run->profile), &run->accesses);
}

static void advise(ErrorContext *errors, LaunchRun *run, const MemorySnapshot *before) {
    const LaunchRequest *request = run->request;
    Results *results = &run->results;
    FinishedLaunch finished = {.launch = results->launch,
                               .code = results->launch == request->sass_launch ? request->sass_code
                                                                               : request->code,
                               .totals = &results->totals,
                               .lines = results->lines,
                               .blocks = run->work.blocks,
                               .memory = &request->device->memory,
                               .before = before};
    if (results->has_clock && results->totals.outcome == OUTCOME_FINISHED &&
        run->work.state.outcome == OUTCOME_FINISHED)
        results->advice = advisor_run(errors, &finished, request->advice_memo);
}

/* Only the functional engine counts the work of each block. */
static void count_and_advise(ErrorContext *errors, void *context) {
    LaunchRun *run = context;
    FunctionalJob job = functional_job(run->request);
    run->after = take_snapshot(errors, job.memory);
    restore_snapshot(errors, job.memory, run->callers_before);
    run->work = functional_run(errors, &job);
    restore_snapshot(errors, job.memory, run->after);
    advise(errors, run, run->callers_before);
}

void launch_advise(ErrorContext *errors, const LaunchRequest *request, const MemorySnapshot *before,
                   Results *results) {
    if (results->totals.outcome == OUTCOME_FINISHED)
        *results = run_and_clean_up(
            errors, count_and_advise,
            (LaunchRun){.request = request, .callers_before = before, .results = *results});
}

static void run_engines(ErrorContext *errors, void *context) {
    LaunchRun *run = context;
    const LaunchRequest *request = run->request;
    const Launch *launch = request->launch;
    LaunchSeries *series = request->series;
    bool shows_clock = request->budget && clock_shows_in_results(errors->arena, launch->kernel),
         may_estimate = request->budget && request->budget < NEVER && !shows_clock;
    if (request->checks_hazards && launch->kernel->sass)
        run->findings = launch_find_hazards(errors, request, INT64_MAX);
    bool checks = request->checks_hazards && !run->findings,
         /* Most series have only one launch, which would gain nothing by a fingerprint. */
        uses_memo = series && series->launches++ && (may_estimate || checks);
    if (request->budget || checks)
        run->before = take_snapshot(errors, &request->device->memory);
    /* The functional engine goes first, since it sees sooner that a kernel is endless. */
    if (request->known) {
        run->work = request->known->work;
        run->accesses = request->known->accesses;
    } else if (!(uses_memo && series->memo.expects_repeat && run_as_known(errors, run))) {
        run_in_full(errors, run,
                    (may_estimate ? PROFILE_DEMAND | PROFILE_TRACES : 0) |
                        (uses_memo ? PROFILE_FINGERPRINT : 0));
    }
    if (checks && !run->findings)
        run->findings = &NO_FINDINGS;
    if (request->touched && !request->known &&
        !touch_recorder_finish(run->work.touches, request->touched))
        error_raise_no_memory(errors);
    if (request->found)
        *request->found = (FunctionalRecord){.work = run->work, .accesses = run->accesses};
    run->results = launch_untimed_results(errors->arena, launch, &run->work);
    run->results.findings = run->findings;
    run->may_estimate = may_estimate && run->work.state.outcome == OUTCOME_FINISHED;
    if (series && run->may_estimate)
        borrow_or_time(errors, run);
    else if (request->budget && run->work.state.outcome != OUTCOME_LIMIT)
        time_launch(errors, run, shows_clock);
    if (request->gives_advice)
        advise(errors, run, run->before);
}

Results launch_run(ErrorContext *errors, const LaunchRequest *request) {
    return run_and_clean_up(errors, run_engines, (LaunchRun){.request = request});
}
