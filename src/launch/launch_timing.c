/* A short launch is timed whole. Of a longer one a slice is timed (slice.h), or a sample of its
 * start (sampling.h), whichever costs less. If neither can be trusted, that launch is timed whole
 * too. */
#include "launch/launch_timing.h"

#include "launch/sampling.h"
#include "launch/sass_work.h"
#include "launch/slice.h"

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

static void end_sim(LaunchRun *run) {
    sim_free(run->sim);
    run->sim = NULL;
}

static void start_sim(ErrorContext *errors, LaunchRun *run, const Launch *launch,
                      const LoweredCode *code) {
    restore_snapshot(errors, &run->request->device->memory, run->before);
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
    return sass_work_count(errors, &job, run->request->device, &run->work, profile);
}

/* Once a program has run for a while, its launches of middling length get slices too. */
static bool is_worth_a_slice(const LaunchRun *run) {
    const LaunchRequest *request = run->request;
    bool is_late = request->earlier_instructions >= request->budget / 2;
    return run->results.ptx_instructions >= request->budget / (is_late ? 10 : 2);
}

/* One way to time a launch: as PTX or as SASS. */
typedef struct {
    const Launch *launch;
    const LoweredCode *code;
    int64_t budget;
    KnownWork known;
    Totals totals;
    LineCounts *lines;
} Timing;

/* If this fails, the run's simulator stands where the sample ended. */
static bool time_sample(ErrorContext *errors, LaunchRun *run, Timing *timing, int64_t most) {
    start_sim(errors, run, timing->launch, timing->code);
    return sampling_project(errors->arena, run->sim, timing->budget, most, &timing->known,
                            run->request->timing_progress, &timing->totals, timing->lines);
}

/* A slice shows the whole course of a launch, but a sample of a very long launch costs less. */
static bool time_slice_or_less(ErrorContext *errors, LaunchRun *run, Timing *timing,
                               const Slice *slice) {
    Device *device = run->request->device;
    if (slice->instructions > 2 * timing->budget) {
        void *at_start = arena_copy(errors->arena, device->persistent, device->persistent_bytes);
        if (time_sample(errors, run, timing, slice->instructions))
            return true;
        memcpy(device->persistent, at_start, device->persistent_bytes);
        end_sim(run);
    }
    restore_snapshot(errors, &device->memory, run->before);
    return slice_estimate(errors, slice, device, run->request->timing_progress, &timing->totals,
                          timing->lines);
}

/* A launch of up to twice the budget gets no sample, since one that ends near the launch's end says
 * little. The profile is played on a copy of L2, which the device gets if there is an estimate. */
static bool estimate(ErrorContext *errors, LaunchRun *run, Timing *timing) {
    Device *device = run->request->device, replayed = *device;
    KnownWork *known = &timing->known;
    known->profile = run->accesses.profile;
    known->trace = &run->accesses.trace;
    Slice slice = slice_plan(timing->launch, timing->code, known);
    bool is_long =
             functional_instructions(&known->functional, timing->code->length) / 2 > timing->budget,
         may_slice = slice.instructions && (is_long || is_worth_a_slice(run));
    if (!is_long && !may_slice)
        return false;
    Cycle start = device->persistent->clock;
    replayed.l2_lines = arena_copy(errors->arena, device->l2_lines, device_l2_bytes(device));
    known->dram_sectors = l2_replay(&replayed, known->trace).sectors;
    if (!(may_slice && time_slice_or_less(errors, run, timing, &slice)) &&
        !(is_long && time_sample(errors, run, timing, INT64_MAX)))
        return false;
    memcpy(device->l2_lines, replayed.l2_lines, device_l2_bytes(device));
    /* An estimate can be far off in traffic that does not bear on the time. */
    if (known->trace->is_whole && !thread_local_bytes(timing->launch))
        timing->totals.counters.traffic.moved[LEVEL_DRAM] = known->dram_sectors;
    device->persistent->clock = start + timing->totals.cycles;
    return true;
}

/* Times the launch as PTX or as SASS. Returns false, and gives no times, unless the timed engine
 * comes to the same end as the functional engine did.
 *
 * SASS may be several times as long as its PTX, so it is counted before it is known to be long. */
static bool time_as(ErrorContext *errors, LaunchRun *run, const Launch *launch,
                    const LoweredCode *code) {
    Results *results = &run->results;
    Timing timing = {.launch = launch,
                     .code = code,
                     .budget =
                         sampling_budget(launch, results->ptx_instructions, run->request->budget),
                     .lines = NEW(errors->arena, LineCounts, code->length)};
    end_sim(run);
    results->is_estimated = false;
    if (run->may_estimate && (results->ptx_instructions > timing.budget || is_worth_a_slice(run))) {
        timing.known = known_work(errors, run, launch, code);
        if (timing.known.functional.state.outcome != OUTCOME_FINISHED)
            return false;
        results->is_estimated = estimate(errors, run, &timing);
    }
    if (!results->is_estimated) {
        if (!run->sim)
            start_sim(errors, run, launch, code);
        time_to_the_end(run);
        timing.totals = sim_totals(run->sim);
        sim_line_counts(run->sim, timing.lines);
    }
    if (timing.totals.outcome != results->totals.outcome)
        return false;
    results->launch = launch;
    results->totals = timing.totals;
    results->lines = timing.lines;
    return results->has_clock = true;
}

/* A launch that does not finish is timed as PTX, since the PTX tells why it stopped. It leaves L2
 * and the clock as it found them, so that it can still be saved with both. */
void launch_timing_run(ErrorContext *errors, LaunchRun *run, bool shows_clock) {
    const LaunchRequest *request = run->request;
    Results *results = &run->results;
    bool has_finished = results->totals.outcome == OUTCOME_FINISHED;
    Device *device = request->device;
    void *at_start = has_finished
                         ? NULL
                         : arena_copy(errors->arena, device->persistent, device->persistent_bytes);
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
