/* A sample shows only the start of a launch, and the rest may be quite unlike it. But the
 * functional engine has counted what the whole launch asks of memory. So each projection is put to
 * a test: it must foretell those counts, as far as they bear on the time, and it must agree with
 * the projection from the window before it. Until both hold, the sample grows by half.
 *
 * Take a histogram whose last quarter is all one value. Its first windows project few turns at the
 * busiest atomic unit, the profile knows of millions, and so the timed run goes on. */
#include "launch/sampling.h"

#include "launch/doubt.h"
#include "timing/inspect.h"

#include <math.h>

/* As a share of the launch's time. */
#define MOST_DISAGREEMENT 0.02

/* The timed engine counts no lines. So they are projected from the sectors, at as many lines for
 * each as the blocks that have started have. */
static double doubt_from_lines(const Sim *sim, const KnownWork *known, const Totals *all) {
    int shift = block_range_shift(volume(sim_launch(sim)->blocks));
    MemoryDemand whole = profile_demand(known->profile, known->profile->count),
                 started = profile_demand(known->profile,
                                          (int)((sim_totals(sim).blocks_started - 1) >> shift) + 1);
    double sectors = (double)whole.global_sectors * ratio((double)all->counters.global_sectors,
                                                          (double)known->demand.global_sectors);
    return doubt_from_l1(
        sim_launch(sim)->gpu, all, whole.global_lines,
        llround(sectors * ratio((double)started.global_lines, (double)started.global_sectors)));
}

static double waves_of(const Launch *launch) {
    return ratio((double)volume(launch->blocks),
                 (double)(launch->gpu->sms * launch_occupancy(launch).blocks));
}

/* Where warps queue for an SM, a policy that goes by age lets some fall far behind. In the last
 * wave those finish alone, and no other warp hides their waits for memory. */
static double doubt_from_stragglers(const Launch *launch, const Totals *all) {
    bool barriers_keep_all_together = launch_occupancy(launch).blocks == 1 &&
                                      all->states[STATE_BARRIER] > all->states[STATE_MEMORY];
    if (launch->gpu->policy == POLICY_ROUND_ROBIN || barriers_keep_all_together)
        return 0;
    double warp_cycles = (double)all->warp_cycles,
           queued =
               ratio((double)(all->states[STATE_UNIT] + all->states[STATE_READY]), warp_cycles),
           on_memory = ratio((double)all->states[STATE_MEMORY], warp_cycles);
    return queued * on_memory / MAX(waves_of(launch), 1) / 2;
}

int64_t sampling_budget(const Launch *launch, int64_t instructions, int64_t most) {
    enum { WAVES = 6, LEAST_SHARE = 4 };
    return CLAMP((int64_t)ratio((double)instructions * WAVES, waves_of(launch)), most / LEAST_SHARE,
                 most);
}

static WindowStart mark_window(Arena *arena, const Sim *sim) {
    WindowStart start = {.totals = sim_totals(sim),
                         .lines = NEW(arena, LineCounts, sim_launch(sim)->kernel->code.count),
                         .memory_idle = sim_drained_at(sim)};
    sim_line_counts(sim, start.lines);
    return start;
}

static void run_for(Sim *sim, int64_t more, int64_t instructions, ProgressHook progress) {
    for (int64_t end = sim_instructions(sim) + more;
         !sim_outcome(sim) && sim_instructions(sim) < end;) {
        sim_run(sim, NEVER, MIN(end - sim_instructions(sim), PROGRESS_INSTRUCTIONS));
        progress_report(progress, (double)sim_instructions(sim) / (double)instructions,
                        sim_cycle(sim));
    }
}

bool sampling_project(Arena *arena, Sim *sim, int64_t budget, int64_t most, const KnownWork *known,
                      ProgressHook progress, Totals *totals, LineCounts *lines) {
    int64_t instructions =
        functional_instructions(&known->functional, sim_launch(sim)->kernel->code.count);
    /* The second half of a single wave has the blocks' ends in it, and so is no steady sample. */
    int64_t longest =
        MIN(most, waves_of(sim_launch(sim)) < 2 ? instructions / 2 : instructions / 4 * 3);
    /* Nobody should wait for a truer time of a debug build, since that time means nothing. */
    bool is_debug = kernel_ptx(sim_launch(sim)->kernel)->is_debug_build;
    /* The first third of the budget warms the caches, and lets the blocks drift apart. */
    run_for(sim, budget / 3 + 1, instructions, progress);
    WindowStart earlier = {0}, start = mark_window(arena, sim);
    for (double last_cycles = 0; !sim_outcome(sim);) {
        int64_t done = sim_instructions(sim), more = MAX(budget / 3 + 1, done / 2);
        if (done + more > longest)
            return false;
        run_for(sim, more, instructions, progress);
        if (sim_outcome(sim))
            break;
        WindowStart end = mark_window(arena, sim);
        double cycles =
            (double)estimate_project(arena, sim, &start, &known->functional, lines).totals.cycles;
        if (fabs(cycles - last_cycles) <= MOST_DISAGREEMENT * cycles ||
            (is_debug && last_cycles > 0)) {
            Projection both = estimate_project(arena, sim, &earlier, &known->functional, lines);
            *totals = both.totals;
            const Launch *launch = sim_launch(sim);
            if (is_debug || both.doubt + doubt_from_demand(launch->gpu, known, totals) +
                                    doubt_from_lines(sim, known, totals) +
                                    doubt_from_unseen_code(launch->kernel, known, end.lines) +
                                    doubt_from_stragglers(launch, totals) <=
                                MOST_DOUBT)
                return true;
        }
        last_cycles = cycles;
        earlier = start;
        start = end;
    }
    return false;
}
