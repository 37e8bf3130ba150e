/* A sample of a launch's start must fill all SMs for some waves, and still shows nothing of the
 * tail. But the SMs of a GPU do much the same. Of 5,400 blocks on 108 SMs, 400 on 8 SMs with 2/27
 * of each bandwidth take as long, have the same waves and the same tail, and cost 2/27 to simulate.
 *
 * Three things tie an SM to the others, and the slice makes up for each:
 *
 * - The other blocks fill L2 and evict from it. So their part of the launch's trace is played on
 *   L2, with no clock, in step with the slice.
 * - Blocks differ in their work. So several picks of blocks are compared with the whole grid, by
 *   the counts of the functional engine, and the most typical is timed.
 * - The slowest SM ends the launch, and the slowest of many is slower than the slowest of a few.
 *   The fluid model says by how much.
 *
 * Then the estimate must pass the tests of doubt.h. */
#include "launch/slice.h"

#include "launch/doubt.h"
#include "simt/lower/communication.h"

#include <math.h>

/* A slice has at most a third of the SMs. Within that it has enough to issue AIMED_INSTRUCTIONS,
 * and at least two runs of neighbours, unless those would issue more than MOST_INSTRUCTIONS. */
enum { LEAST_SAVING = 3, AIMED_INSTRUCTIONS = 150000, MOST_INSTRUCTIONS = 2000000 };
/* The traffic of the other blocks is played in so many steps. */
enum { LEAST_STEPS = 128, STEPS_PER_WAVE = 16 };

/* The trace does not show what the local memory of the other SMs takes of L2, so that must leave
 * enough room. */
static bool is_trace_enough(const Launch *launch, const KnownWork *known) {
    int64_t resident =
                MIN(launch->gpu->sms * launch_occupancy(launch).blocks, volume(launch->blocks)),
            local_bytes = resident * volume(launch->threads) * thread_local_bytes(launch);
    return known->trace->is_whole && local_bytes <= launch->gpu->l2.bytes * 3 / 5;
}

/* In the first wave all SMs move in step, and in the last a few blocks decide the end. A few SMs
 * show neither well, so the launch must last a good deal longer than its longest block. */
static bool is_mostly_steady(const BlockPick *grid) {
    const double least_lengths = 2.5;
    double waves =
        ratio((double)grid->count, (double)(grid->sms * launch_occupancy(grid->launch).blocks));
    return waves * grid->mean[LOAD_INSTRUCTIONS] >= least_lengths * grid->most[LOAD_INSTRUCTIONS];
}

Slice slice_plan(const Launch *launch, const LoweredCode *code, const KnownWork *known) {
    Slice slice = {.grid = block_pick_all(launch, known), .code = code};
    if (blocks_communicate(code) || kernel_ptx(launch->kernel)->children.count ||
        !is_trace_enough(launch, known) || !is_mostly_steady(&slice.grid))
        return slice;
    int64_t per_sm = functional_instructions(&known->functional, code->length) / slice.grid.sms + 1,
            per_run = per_sm * PICKED_NEIGHBOURS,
            runs = MAX(AIMED_INSTRUCTIONS / per_run, 2 * per_run > MOST_INSTRUCTIONS ? 1 : 2);
    slice.sms = MIN(runs, slice.grid.sms / LEAST_SAVING / PICKED_NEIGHBOURS) * PICKED_NEIGHBOURS;
    slice.instructions = slice.sms * per_sm;
    return slice;
}

typedef struct {
    const Slice *slice;
    Device *device; /* the whole GPU */
    ProgressHook progress;
    Totals *totals;
    LineCounts *lines;
    bool is_trusted;

    BlockPick pick;
    Experiment experiment;
    Launch launch;
    Device *cut_device;
    Sim *sim;
} SliceRun;

static void start_sim(ErrorContext *errors, SliceRun *run) {
    double share = (double)run->pick.count / (double)run->slice->grid.count;
    GpuConfig gpu = run->device->gpu;
    gpu_cut_down(&gpu, run->pick.sms, share);
    gpu_slow_atomics(&gpu, share);
    if (!(run->cut_device = device_new(&gpu, errors->error)))
        error_propagate(errors);
    memcpy(run->cut_device->l2_lines, run->device->l2_lines, device_l2_bytes(run->device));
    run->cut_device->persistent->clock = run->device->persistent->clock;
    run->launch = *run->pick.launch;
    run->launch.gpu = &run->cut_device->gpu;
    run->launch.max_instructions = INT64_MAX;
    run->experiment = (Experiment){.memory = &run->device->memory,
                                   .blocks = run->pick.blocks,
                                   .block_count = run->pick.count,
                                   .start_period = llround(START_PERIOD / share)};
    if (!(run->sim = sim_new_experiment(run->cut_device, run->slice->code, &run->launch,
                                        &run->experiment, errors->error)))
        error_propagate(errors);
}

/* The share of the grid's load of that kind that the pick has. */
static double share_of(const SliceRun *run, LoadKind kind) {
    const BlockPick *grid = &run->slice->grid;
    return ratio(run->pick.mean[kind] * (double)run->pick.count,
                 grid->mean[kind] * (double)grid->count);
}

static double expected_instructions(const SliceRun *run) {
    return share_of(run, LOAD_INSTRUCTIONS) *
           (double)functional_instructions(&run->pick.known->functional, run->slice->code->length);
}

/* The other blocks are taken to have asked for as large a share of their sectors as the slice has.
 * A slice that issues far more than it should is given up. */
static void run_beside_others(Arena *arena, SliceRun *run) {
    const BlockPick *pick = &run->pick;
    const L2Trace *trace = pick->known->trace;
    bool *is_picked = NEW(arena, bool, pick->known->profile->count);
    for (int64_t i = 0; i < pick->count; i++)
        is_picked[pick->blocks[i] >> block_range_shift(run->slice->grid.count)] = true;
    double instructions = expected_instructions(run), issued = 0,
           sectors = share_of(run, LOAD_SECTORS) * (double)pick->known->demand.global_sectors;
    int64_t waves = pick->count / (pick->sms * launch_occupancy(pick->launch).blocks),
            step = (int64_t)instructions / MAX(LEAST_STEPS, waves * STEPS_PER_WAVE) + 1;
    for (int played = 0, due = 0; !sim_outcome(run->sim) && issued < 2; played = due) {
        sim_run(run->sim, NEVER, step);
        double asked = ratio((double)sim_totals(run->sim).counters.global_sectors, sectors);
        due = (int)(MIN(asked, 1) * trace->count);
        l2_replay_others(run->cut_device, trace, played, due, is_picked, run->device->gpu.sms);
        issued = (double)sim_instructions(run->sim) / instructions;
        progress_report(run->progress, MIN(issued, 1), sim_cycle(run->sim));
    }
}

static InstructionPace pace_of(const BlockPick *grid, const Totals *all) {
    double instructions = (double)all->counters.instructions;
    int64_t delayed =
        all->states[STATE_BARRIER] + all->states[STATE_UNIT] + all->states[STATE_READY];
    return (InstructionPace){.sm_cycles_each = (double)all->counters.sm_cycles / instructions,
                             .warp_cycles_each =
                                 MAX((double)(all->warp_cycles - delayed) / instructions, 1),
                             .blocks_in_sm = MIN((double)grid->count / (double)grid->sms,
                                                 (double)launch_occupancy(grid->launch).blocks)};
}

/* The pick may have more or fewer lines than its share. It may lack a block that holds its SM far
 * longer than any of its own. And its blocks may run otherwise without the rest, if they race. */
static double doubt_from_pick(const SliceRun *run) {
    const BlockPick *grid = &run->slice->grid, *pick = &run->pick;
    const GpuConfig *gpu = grid->launch->gpu;
    double ranges = grid->known->profile->count,
           missed_passes = grid->most[LOAD_PASSES] - pick->most[LOAD_PASSES];
    return doubt_from_l1(gpu, run->totals, llround(grid->mean[LOAD_LINES] * ranges),
                         llround(pick->mean[LOAD_LINES] * ranges)) +
           missed_passes * (double)MAX(gpu->pass_cycles, 1) / (double)run->totals->cycles / 2 +
           fabs((double)sim_instructions(run->sim) / expected_instructions(run) - 1);
}

/* Nothing is known of the traffic to DRAM of a kernel with local memory. */
static double doubt_from_traffic(const SliceRun *run) {
    KnownWork known = *run->pick.known;
    if (thread_local_bytes(&run->launch))
        known.dram_sectors =
            MAX(known.dram_sectors, run->totals->counters.traffic.moved[LEVEL_DRAM]);
    return doubt_from_demand(&run->device->gpu, &known, run->totals);
}

static Cycle least_cycles(const GpuConfig *gpu, const KnownWork *known) {
    int64_t bandwidth = gpu->memory.bandwidth;
    return MAX(bandwidth ? divide_up(known->dram_sectors * gpu->memory.sector, bandwidth) : 0,
               known->trace->atomic_busy_cycles);
}

static void time_slice(ErrorContext *errors, void *context) {
    SliceRun *run = context;
    const BlockPick *grid = &run->slice->grid, *pick = &run->pick;
    run->pick = block_pick_typical(errors->arena, grid, run->slice->sms);
    start_sim(errors, run);
    run_beside_others(errors->arena, run);
    if (sim_outcome(run->sim) != OUTCOME_FINISHED)
        return;
    sim_line_counts(run->sim, run->lines);
    double doubt = doubt_from_unseen_code(run->launch.kernel, grid->known, run->lines),
           sm_share = (double)pick->sms / (double)grid->sms * pick->mean[LOAD_INSTRUCTIONS] /
                      grid->mean[LOAD_INSTRUCTIONS];
    Totals *all = run->totals;
    *all = estimate_from_slice(errors->arena, run->sim, sm_share, &grid->known->functional,
                               run->lines);
    InstructionPace pace = pace_of(grid, all);
    double shortfall = block_pick_shortfall(errors->arena, grid, pick, &pace);
    doubt += doubt_from_pick(run) + doubt_from_traffic(run) + fabs(shortfall - 1) / 2;
    all->cycles =
        MAX(llround((double)all->cycles * shortfall), least_cycles(&run->device->gpu, grid->known));
    all->counters.sm_cycles = MIN(all->counters.sm_cycles, all->cycles * grid->sms);
    run->is_trusted = doubt <= MOST_DOUBT;
}

bool slice_estimate(ErrorContext *errors, const Slice *slice, Device *device, ProgressHook progress,
                    Totals *totals, LineCounts *lines) {
    SliceRun run = {
        .slice = slice, .device = device, .progress = progress, .totals = totals, .lines = lines};
    Arena *scratch = arena_scratch(errors->arena);
    bool has_run = error_try(scratch, errors->error, time_slice, &run);
    sim_free(run.sim);
    device_free(run.cut_device);
    arena_free(scratch);
    if (!has_run)
        error_propagate(errors);
    return run.is_trusted;
}
