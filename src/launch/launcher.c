/* A launch goes through these steps:
 *
 * 1. The functional engine runs all of it, with the hazard checker if that is asked for. This gives
 *    the values, the exact instruction counts, and a profile of its use of memory. A launch that
 *    repeats an earlier one's accesses takes that one's profile and verdict; see access_memo.h.
 * 2. If its series has an earlier launch with a like signature, it borrows that launch's times.
 * 3. Otherwise the timed engine runs it again, from a snapshot of memory. Of a long launch only a
 *    slice or a sample is timed. Then memory goes back to what step 1 left.
 * 4. The advisor tries repairs on a miniature of it, unless a like launch has had that done.
 *
 * If the launch was not timed to its end, its profile is played on L2. */
#include "launch/launcher.h"

#include "launch/clock_reads.h"
#include "launch/launch_timing.h"
#include "simt/link.h"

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

/* What L2 holds at the start does not tell the traffic to DRAM, since a launch may evict a line
 * just before it needs it. So the trace is played, and that is undone if the launch must be timed.
 */
static void borrow_or_time(ErrorContext *errors, LaunchRun *run) {
    const LaunchRequest *request = run->request;
    const L2Trace *trace = &run->accesses.trace;
    Device *device = request->device;
    CacheLine *backup = l2_back_up(errors->arena, device, trace);
    Signature signature = signature_of(&run->work, &run->accesses, l2_replay(device, trace));
    const TimedLaunch *earlier = series_find(request->series, request->launch, &signature);
    if (earlier) {
        series_borrow_times(errors->arena, &run->results, earlier,
                            earlier->kept.is_sass ? request->sass_launch : request->launch);
        device->persistent->clock += run->results.totals.cycles;
        return;
    }
    l2_restore(device, trace, backup);
    launch_timing_run(errors, run, false);
    if (run->results.has_clock)
        series_add(request->series, request->launch->kernel, &signature, &run->results);
}

/* Accesses that were kept without their touched bytes are of no use to a launch that needs those.
 */
static uint64_t memo_key(const LaunchRequest *request, const Profile *profile) {
    return hash_mix(profile_fingerprint(profile), request->touched != NULL);
}

/* Runs the launch with nothing but a fingerprint. Returns false, and leaves memory as it was,
 * unless the series knows that fingerprint. */
static bool run_as_known(ErrorContext *errors, LaunchRun *run) {
    const LaunchRequest *request = run->request;
    FunctionalJob job = functional_job(request);
    job.profile = profile_new(errors->arena, request->device, job.launch, PROFILE_FINGERPRINT);
    job.records_touches = false;
    run->work = functional_run(errors, &job);
    const LaunchAccesses *known =
        access_memo_find(&request->series->memo, memo_key(request, job.profile));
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
    if (request->touched)
        run->accesses.touched = touch_recorder_finish(run->work.touches);
    if (!parts || run->work.state.outcome != OUTCOME_FINISHED)
        return;
    run->accesses.profile = run->profile;
    if (parts & PROFILE_TRACES)
        run->accesses.trace =
            l2_trace_from(errors->arena, run->profile,
                          request->sass_launch ? request->sass_launch : request->launch);
    if ((parts & PROFILE_FINGERPRINT) && (!run->findings || run->findings->holds_for_any_data))
        access_memo_add(&request->series->memo, request->series->arena,
                        memo_key(request, run->profile), &run->accesses);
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
        memory_changes_apply(&request->device->memory, &request->known->changes);
    } else if (!(uses_memo && series->memo.expects_repeat && run_as_known(errors, run))) {
        run_in_full(errors, run,
                    (may_estimate ? PROFILE_DEMAND | PROFILE_TRACES : 0) |
                        (uses_memo ? PROFILE_FINGERPRINT : 0));
    }
    if (checks && !run->findings)
        run->findings = &NO_FINDINGS;
    if (request->touched)
        *request->touched = touched_bytes_copy(errors->arena, run->accesses.touched);
    if (request->found)
        *request->found = (FunctionalRecord){.work = run->work, .accesses = run->accesses};
    run->results = launch_untimed_results(errors->arena, launch, &run->work);
    run->results.findings = run->findings;
    run->may_estimate = may_estimate && run->work.state.outcome == OUTCOME_FINISHED;
    if (series && run->may_estimate)
        borrow_or_time(errors, run);
    else if (request->budget && run->work.state.outcome != OUTCOME_LIMIT)
        launch_timing_run(errors, run, shows_clock);
    if (request->gives_advice)
        advise(errors, run, run->before);
}

Results launch_run(ErrorContext *errors, const LaunchRequest *request) {
    return run_and_clean_up(errors, run_engines, (LaunchRun){.request = request});
}
