#include "launch/series.h"

#include "launch/estimate.h"

#include <stdlib.h>

/* Both are in warp instructions. SETUP_COST is charged for starting the timed engine, so that a
 * series of tiny launches also comes to borrow. */
enum { SERIES_BUDGET = ESTIMATE_BUDGET / 2, SETUP_COST = 40000 };
/* Like launches differ by at most one part in TOLERANCE. A figure may also differ by one for every
 * SLACK instructions, since a few sectors more or less do not show in a long launch. The error
 * of borrowing adds to that of an estimate, so one that lends an estimate must be nearer. */
enum { TOLERANCE = 50, TOLERANCE_OF_AN_ESTIMATE = 200, SLACK = 10000 };

void kept_results_set(Arena *lasting, KeptResults *kept, const Results *results) {
    const Kernel *kernel = results->launch->kernel;
    if (kept->room < kernel->code.count)
        kept->lines = NEW(lasting, LineCounts, kept->room = kernel->code.count);
    memcpy(kept->lines, results->lines, kernel->code.count * sizeof *kept->lines);
    kept->is_sass = kernel->sass;
    kept->results = (Results){.totals = results->totals,
                              .lines = kept->lines,
                              .message = "",
                              .has_clock = results->has_clock,
                              .is_estimated = results->is_estimated,
                              .ptx_instructions = results->ptx_instructions};
}

Signature signature_of(const FunctionalResult *work, const LaunchAccesses *accesses,
                       DramTraffic dram) {
    const Profile *profile = accesses->profile;
    const L2Trace *trace = &accesses->trace;
    MemoryDemand demand = profile_demand(profile, profile->count);
    int64_t longest = 0;
    for (int i = 0; i < profile->count; i++)
        longest = MAX(longest, work->blocks[i].longest);
    return (Signature){.figures = {[SIGNATURE_LONGEST_WARP] = longest,
                                   [SIGNATURE_GLOBAL_SECTORS] = demand.global_sectors,
                                   [SIGNATURE_GLOBAL_LINES] = demand.global_lines,
                                   [SIGNATURE_SHARED_PASSES] = demand.shared_passes,
                                   [SIGNATURE_CONSTANT_PASSES] = demand.constant_passes,
                                   [SIGNATURE_TRACED_LINES] = trace->count,
                                   [SIGNATURE_DRAM_SECTORS] = dram.sectors,
                                   [SIGNATURE_BUNCHED_SECTORS] = dram.bunched_sectors,
                                   [SIGNATURE_ATOMIC_CYCLES] = trace->atomic_busy_cycles},
                       .counts = work->counts};
}

/* So many more misses in L2 change the time by at most a hundredth, whether the launch waits for
 * their latency or for DRAM's bandwidth. */
static int64_t harmless_misses(const GpuConfig *gpu, const TimedLaunch *timed) {
    int64_t sectors = timed->signature.figures[SIGNATURE_GLOBAL_SECTORS],
            room = timed->kept.results.totals.cycles * gpu->memory.bandwidth / gpu->memory.sector;
    return (room ? MIN(sectors, room) : sectors) / 100;
}

static bool is_alike(const Launch *launch, const Signature *a, const TimedLaunch *timed) {
    const Signature *b = &timed->signature;
    int length = launch->kernel->code.count;
    int64_t instructions = 0, moved = 0,
            parts = timed->kept.results.is_estimated ? TOLERANCE_OF_AN_ESTIMATE : TOLERANCE;
    for (int pc = 0; pc < length; pc++) {
        instructions += a->counts[pc].issued;
        moved += llabs(a->counts[pc].issued - b->counts[pc].issued);
    }
    bool is_near = moved <= instructions / parts;
    for (int i = 0; i < SIGNATURE_COUNT; i++) {
        int64_t slack = i == SIGNATURE_LONGEST_WARP ? 0 : instructions / SLACK,
                allowed = a->figures[i] / parts + slack;
        if (i == SIGNATURE_DRAM_SECTORS || i == SIGNATURE_BUNCHED_SECTORS)
            allowed = MAX(allowed, harmless_misses(launch->gpu, timed));
        is_near &= llabs(a->figures[i] - b->figures[i]) <= allowed;
    }
    return is_near;
}

const TimedLaunch *series_find(const LaunchSeries *series, const Launch *launch,
                               const Signature *signature) {
    if (series->timed_instructions < SERIES_BUDGET)
        return NULL;
    for (int64_t age = 1; age <= MIN(series->timed_count, SERIES_TIMED_LAUNCHES); age++) {
        const TimedLaunch *timed =
            series->timed[(series->timed_count - age) % SERIES_TIMED_LAUNCHES];
        if (is_alike(launch, signature, timed))
            return timed;
    }
    return NULL;
}

void series_add(LaunchSeries *series, const Kernel *kernel, const Signature *signature,
                const Results *results) {
    series->timed_instructions += results->totals.counters.instructions + SETUP_COST;
    TimedLaunch **place = &series->timed[series->timed_count % SERIES_TIMED_LAUNCHES];
    if (!*place) {
        InstructionCount *counts = NEW(series->arena, InstructionCount, kernel->code.count);
        *place = NEW(series->arena, TimedLaunch, 1);
        (*place)->signature.counts = counts;
    }
    TimedLaunch *timed = *place;
    kept_results_set(series->arena, &timed->kept, results);
    memcpy(timed->signature.figures, signature->figures, sizeof signature->figures);
    memcpy(timed->signature.counts, signature->counts,
           kernel->code.count * sizeof *signature->counts);
    series->timed_count++;
}

void series_borrow_times(Arena *arena, Results *results, const TimedLaunch *earlier,
                         const Launch *launch) {
    const Results *lender = &earlier->kept.results;
    int count = launch->kernel->code.count;
    Totals functional_totals = results->totals;
    LineCounts *lines = memcpy(NEW(arena, LineCounts, count), lender->lines, count * sizeof *lines);
    results->totals = lender->totals;
    estimate_scale(&results->totals, lines, count,
                   ratio((double)results->ptx_instructions, (double)lender->ptx_instructions));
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
