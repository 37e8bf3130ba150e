/* Projects the rest of a launch from a sample.
 *
 * The last part of the sample, the window, gives each instruction a cost: the cycles that a warp
 * spends at it. The functional engine has counted how often each instruction is yet to issue. So
 * the sum of the warps' remaining cycles follows, whatever part of the kernel the window happened
 * to show most of.
 *
 * That sum gives two rates: how fast a full SM passes instructions, and how fast a warp runs when
 * no other warp delays it. From those and the counts of each block, fluid_model.h gives the waves
 * and the tail.
 *
 * Stores and atomics that nobody waits for can leave the memory system far behind the SMs. Its
 * backlog is projected separately, and the launch ends when both the SMs and memory are done. */
#include "launch/estimate.h"

#include "launch/fluid_model.h"
#include "timing/inspect.h"
#include "timing/rates.h"

#include <math.h>

static const GpuConfig *gpu_of(const Sim *sim) {
    return &sim_device(sim)->gpu;
}

static int64_t grid_blocks(const Sim *sim) {
    return volume(sim_launch(sim)->blocks);
}

/* Adds to each count `times` its growth since `start`, or since zero if `start` is null. Both point
 * at structs of nothing but int64_t. */
static void extend_counts(void *counts, const void *start, size_t bytes, double times) {
    int64_t *now = counts;
    const int64_t *before = start;
    for (size_t i = 0; i < bytes / sizeof *now; i++)
        now[i] += llround((double)(now[i] - (before ? before[i] : 0)) * times);
}

/* Extends each instruction's counts to all its issues. An instruction that the sample never came to
 * gets the window's mean stall. */
static void project_lines(const Sim *sim, const WindowStart *window_start,
                          const FunctionalResult *work, double mean_wait, LineCounts *lines) {
    for (int pc = 0; pc < sim_launch(sim)->kernel->code.count; pc++) {
        LineCounts *line = &lines[pc];
        const LineCounts *start = line->issued - window_start->lines[pc].issued > line->issued / 4
                                      ? &window_start->lines[pc]
                                      : NULL;
        double left = (double)MAX(work->counts[pc].issued - line->issued, 0);
        if (line->issued)
            extend_counts(line, start, sizeof *line,
                          left / (double)(line->issued - (start ? start->issued : 0)));
        else
            line->waits[STATE_DEPENDENCY - STATE_BARRIER] += llround(left * mean_wait);
        line->issued = work->counts[pc].issued;
        line->threads = work->counts[pc].threads;
    }
}

static BlockWork work_of(const Sim *sim, const FunctionalResult *work, int64_t block) {
    return functional_block_work(work, grid_blocks(sim), block);
}

static double left_in_running_blocks(const Sim *sim, const FunctionalResult *work,
                                     int64_t started) {
    int64_t left = -sim_instructions(sim);
    for (int64_t block = 0; block < started; block++)
        left += work_of(sim, work, block).instructions;
    return (double)MAX(left, 0);
}

/* Only the total work that the running blocks have left is known, so each is taken to have the same
 * share of its work left. */
static void place_running_blocks(const Sim *sim, const FunctionalResult *work, int64_t started,
                                 FluidGpu *gpu) {
    double left = left_in_running_blocks(sim, work, started), whole = 0;
    for (int pass = 0; pass < 2; pass++) {
        for (int sm = 0; sm < gpu_of(sim)->sms; sm++) {
            for (int age = 0; sim_block_by_age(sim, sm, age) >= 0; age++) {
                BlockWork block = work_of(sim, work, sim_block_by_age(sim, sm, age));
                if (pass == 0)
                    whole += (double)block.instructions;
                else
                    fluid_gpu_add_block(gpu, sm, block, ratio(left, whole));
            }
        }
    }
}

/* Deals out the blocks from `next` on; see fluid_model_run. */
static double place_blocks(Arena *arena, const Sim *sim, const FunctionalResult *work,
                           const InstructionPace *pace, int policy, int64_t next,
                           int64_t *sm_cycles) {
    FluidGpu gpu = fluid_gpu_new(arena, gpu_of(sim)->sms, sim_block_slots(sim), policy, pace);
    place_running_blocks(sim, work, next, &gpu);
    return fluid_model_run(
        &gpu,
        (BlockQueue){
            .work = work, .grid_blocks = grid_blocks(sim), .next = next, .end = grid_blocks(sim)},
        sm_cycles);
}

/* The fewest cycles in which an SM's schedulers and pipes can pass an average one of the remaining
 * instructions, whose mix may be quite unlike the window's. */
static double throughput_bound(const Sim *sim, const FunctionalResult *work,
                               const LineCounts *lines) {
    const GpuConfig *gpu = gpu_of(sim);
    const Kernel *kernel = sim_launch(sim)->kernel;
    double busy[MAX_PIPES + 1] = {0}, left = 0, most = 0;
    for (int pc = 0; pc < kernel->code.count; pc++) {
        OpClass op_class = kernel->code.items[pc].op_class;
        const ClassTiming *timing = &gpu->classes[op_class];
        double issues = (double)MAX(work->counts[pc].issued - lines[pc].issued, 0);
        left += issues;
        if (timing->pipe_count == 1)
            busy[timing->pipes[0]] +=
                issues * (double)gpu_initiation_interval(gpu, op_class, timing->pipes[0]);
    }
    for (int pipe = 0; pipe < gpu->pipe_count; pipe++)
        most = MAX(most, ratio(busy[pipe], left * gpu_pipe_instances(gpu, pipe)));
    return MAX(most, (double)gpu->issue_interval / (double)(gpu->schedulers * gpu->dispatch));
}

/* The share of the launch's `instructions` that is left in the running blocks, times how far their
 * mean length falls short of the longest. */
static double uneven_share(const Sim *sim, const FunctionalResult *work, int64_t started,
                           int64_t instructions) {
    int64_t sum = 0, longest = 0, count = 0;
    for (int sm = 0; sm < gpu_of(sim)->sms; sm++)
        for (int age = 0; sim_block_by_age(sim, sm, age) >= 0; age++, count++) {
            int64_t length = work_of(sim, work, sim_block_by_age(sim, sm, age)).instructions;
            sum += length;
            longest = MAX(longest, length);
        }
    return left_in_running_blocks(sim, work, started) / (double)instructions *
           (1 - ratio((double)sum, (double)(longest * count)));
}

/* How alike the mixes of instructions are in the window and in the rest, from 0 to 1. */
static double mix_overlap(const Sim *sim, const WindowStart *start, const FunctionalResult *work,
                          const LineCounts *lines) {
    int length = sim_launch(sim)->kernel->code.count;
    double window = (double)(sim_instructions(sim) - start->totals.counters.instructions),
           left = (double)(functional_instructions(work, length) - sim_instructions(sim)),
           overlap = 0;
    for (int pc = 0; pc < length; pc++)
        overlap += MIN(ratio((double)(lines[pc].issued - start->lines[pc].issued), window),
                       ratio((double)MAX(work->counts[pc].issued - lines[pc].issued, 0), left));
    return overlap;
}

/* `all` has the projected states of the whole run, and `bound` is the throughput_bound.
 *
 * The costs by instruction are right where warps wait for their own results. But where warps queue
 * for a full SM, it is chance at which instruction they wait. There the window's plain rate is the
 * better guide, as far as its mix of instructions `overlaps` with the rest's. */
static InstructionPace pace_of(const Sim *sim, double bound, double overlap, const Totals *start,
                               const Totals *now, const Totals *all) {
    double left = (double)MAX(all->counters.instructions - now->counters.instructions, 1),
           cycles = (double)MAX(all->warp_cycles - now->warp_cycles, 0), own = cycles;
    static const WarpState contention[] = {STATE_BARRIER, STATE_UNIT, STATE_READY};
    for (size_t i = 0; i < COUNT(contention); i++)
        own -= (double)(all->states[contention[i]] - now->states[contention[i]]);
    double warp_cycles = (double)(now->warp_cycles - start->warp_cycles),
           sm_cycles =
               (double)((now->cycles - start->cycles) * MIN(grid_blocks(sim), gpu_of(sim)->sms)),
           queued = (double)(now->states[STATE_UNIT] + now->states[STATE_READY] -
                             start->states[STATE_UNIT] - start->states[STATE_READY]),
           by_costs = MAX(cycles / left * ratio(sm_cycles, warp_cycles), bound),
           by_rate = MAX(ratio(sm_cycles,
                               (double)(now->counters.instructions - start->counters.instructions)),
                         bound),
           weight = overlap * ratio(queued, warp_cycles),
           each = weight * by_rate + (1 - weight) * by_costs;
    return (InstructionPace){
        .sm_cycles_each = each,
        .warp_cycles_each = MAX(own / left, 1),
        .blocks_in_sm =
            MIN(MAX((double)grid_blocks(sim) / (double)gpu_of(sim)->sms, 1), sim_block_slots(sim)),
        .doubt = MIN(fabs(each - by_rate), fabs(each - by_costs)) / each};
}

static void count_states(const Kernel *kernel, const LineCounts *lines, double ready_share,
                         Totals *totals) {
    LineCounts all = totals_count_work(kernel, lines, totals);
    totals->counters.ready = llround((double)all.waits[STATE_UNIT - STATE_BARRIER] * ready_share);
    totals_count_states(&all, totals);
}

static double ready_share_of(const Totals *totals) {
    return ratio((double)totals->states[STATE_READY],
                 (double)(totals->states[STATE_READY] + totals->states[STATE_UNIT]));
}

Projection estimate_project(Arena *arena, const Sim *sim, const WindowStart *window_start,
                            const FunctionalResult *work, LineCounts *lines) {
    const Kernel *kernel = sim_launch(sim)->kernel;
    const Totals now = sim_totals(sim), *start = &window_start->totals;
    double window = (double)(now.counters.instructions - start->counters.instructions);
    sim_line_counts(sim, lines);
    double bound = throughput_bound(sim, work, lines),
           overlap = mix_overlap(sim, window_start, work, lines);
    project_lines(sim, window_start, work,
                  ratio((double)(now.warp_cycles - start->warp_cycles), window) - 1, lines);
    Totals all = now;
    LineCounts sum = totals_count_work(kernel, lines, &all);
    double left = (double)MAX(sum.issued - now.counters.instructions, 1),
           sectors = ratio((double)(sum.sectors - now.counters.global_sectors),
                           (double)(now.counters.global_sectors - start->counters.global_sectors));
    all.counters = now.counters;
    extend_counts(&all.counters, &start->counters, sizeof all.counters, ratio(left, window));
    all.counters.traffic = now.counters.traffic;
    extend_counts(&all.counters.traffic, &start->counters.traffic, sizeof(MemoryTraffic), sectors);
    count_states(kernel, lines, ready_share_of(&now), &all);

    InstructionPace pace = pace_of(sim, bound, overlap, start, &now, &all);
    all.counters.sm_cycles = now.counters.sm_cycles;
    int64_t unused = 0;
    double rest = place_blocks(arena, sim, work, &pace, gpu_of(sim)->policy, now.blocks_started,
                               &all.counters.sm_cycles),
           rest_if_even = place_blocks(arena, sim, work, &pace, POLICY_ROUND_ROBIN,
                                       now.blocks_started, &unused);
    all.cycles += llround(rest);
    if (gpu_of(sim)->start_rate)
        all.cycles = MAX(all.cycles, now.cycles + (grid_blocks(sim) - now.blocks_started) *
                                                      START_PERIOD / gpu_of(sim)->start_rate);
    Cycle drained = sim_drained_at(sim), backlog = drained - now.cycles,
          growth = backlog - (window_start->memory_idle - start->cycles);
    if (growth > (now.cycles - start->cycles) / 16)
        all.cycles = MAX(
            all.cycles, drained + llround((double)(drained - window_start->memory_idle) * sectors));
    all.cycles = MAX(all.cycles, drained);
    all.outcome = OUTCOME_FINISHED;
    all.blocks_started = all.blocks_done = grid_blocks(sim);
    all.divergent_branches = work->state.divergent_branches;
    /* How far a greedy policy lets old blocks run ahead may be off by half. How far each running
     * block has come is not known at all, which matters if they differ in length. */
    return (Projection){.totals = all,
                        .doubt = (pace.doubt * rest + fabs(rest - rest_if_even) / 2) /
                                     (double)all.cycles +
                                 uneven_share(sim, work, now.blocks_started, sum.issued) / 2};
}

Totals estimate_from_slice(Arena *arena, const Sim *sim, double sm_share,
                           const FunctionalResult *work, LineCounts *lines) {
    const Kernel *kernel = sim_launch(sim)->kernel;
    const Totals slice = sim_totals(sim);
    sim_line_counts(sim, lines);
    project_lines(sim, &(WindowStart){.lines = NEW(arena, LineCounts, kernel->code.count)}, work,
                  ratio((double)slice.warp_cycles, (double)slice.counters.instructions) - 1, lines);
    Totals all = slice;
    extend_counts(&all.counters, NULL, sizeof all.counters,
                  ratio((double)functional_instructions(work, kernel->code.count),
                        (double)slice.counters.instructions) -
                      1);
    all.counters.sm_cycles = llround((double)slice.counters.sm_cycles / sm_share);
    all.counters.traffic.atomic_busy_cycles = slice.counters.traffic.atomic_busy_cycles;
    count_states(kernel, lines, ready_share_of(&slice), &all);
    all.blocks_started = all.blocks_done = grid_blocks(sim);
    all.divergent_branches = work->state.divergent_branches;
    return all;
}

void estimate_scale(Totals *totals, LineCounts *lines, int count, double factor) {
    for (int pc = 0; pc < count; pc++)
        extend_counts(&lines[pc], NULL, sizeof *lines, factor - 1);
    extend_counts(&totals->counters, NULL, sizeof totals->counters, factor - 1);
    extend_counts(totals->states, NULL, sizeof totals->states, factor - 1);
    extend_counts(&totals->warp_cycles, NULL, sizeof totals->warp_cycles, factor - 1);
    extend_counts(&totals->cycles, NULL, sizeof totals->cycles, factor - 1);
}
