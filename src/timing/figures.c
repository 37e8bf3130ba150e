#include "timing/figures.h"

#include "isa/matrices.h"

double issue_utilization(const Launch *launch, const Totals *totals) {
    const Machine *machine = launch->machine;
    return ratio((double)totals->states[STATE_ISSUING],
                 (double)(machine->sms * machine->schedulers) *
                     (double)divide_up(totals->cycles, machine->issue_interval));
}

double simd_efficiency(const Launch *launch, const Totals *totals) {
    return ratio((double)totals->thread_instructions,
                 (double)totals->counters.instructions * (double)launch->machine->warp_size);
}

double achieved_occupancy(const Launch *launch, const Totals *totals) {
    return ratio((double)totals->warp_cycles,
                 (double)totals->counters.sm_cycles * (double)launch->machine->limits.warps);
}

double unit_utilization(const Launch *launch, const Totals *totals, int unit) {
    return ratio((double)totals->counters.unit_held[unit],
                 (double)totals->cycles * (double)launch->machine->sms *
                     unit_instances(launch->machine, unit));
}

double hit_rate(const Totals *totals, Level level) {
    return ratio((double)totals->counters.traffic.hits[level],
                 (double)totals->counters.traffic.lookups[level]);
}

int64_t bytes_moved(const Launch *launch, const Totals *totals, Level level) {
    return totals->counters.traffic.moved[level] * launch->machine->memory.sector;
}

double bandwidth_utilization(const Launch *launch, const Totals *totals, Level level,
                             int64_t queued) {
    int64_t taken = bytes_moved(launch, totals, level) + totals->counters.traffic.lost[level];
    return MIN(1, ratio((double)(taken - queued),
                        (double)bandwidth_of(launch->machine, level) * (double)totals->cycles));
}

double atomic_utilization(const Totals *totals) {
    return MIN(1, ratio((double)totals->counters.traffic.atomic_held, (double)totals->cycles));
}

static double all_flops(const Totals *totals) {
    double sum = 0;
    for (int kind = 0; kind < FLOPS_KINDS; kind++)
        sum += (double)totals->flops[kind];
    return sum;
}

/* From so many in a cycle to 10^9 a second. */
static double per_second(const Machine *machine, double per_cycle) {
    return per_cycle * (double)machine->clock_mhz / 1000;
}

double gflops(const Launch *launch, const Totals *totals) {
    return per_second(launch->machine, ratio(all_flops(totals), (double)totals->cycles));
}

double intensity(const Launch *launch, const Totals *totals) {
    return ratio(all_flops(totals), (double)bytes_moved(launch, totals, LEVEL_DRAM));
}

/* Of multiply-adds that each give a unit so much work for its lanes. */
static double roof(const Machine *machine, OpClass op_class, int64_t work, int64_t multiply_adds) {
    const Timing *timing = &machine->classes[op_class];
    double issues =
               (double)(machine->schedulers * machine->dispatch) / (double)machine->issue_interval,
           taken = timing->unit_count ? 0 : issues;
    for (const int *unit = timing->units; unit < timing->units + timing->unit_count; unit++)
        taken += unit_instances(machine, *unit) /
                 (double)(timing->passes * divide_up(work, machine->units[*unit].lanes));
    return per_second(machine, MIN(taken, issues) * (double)(2 * multiply_adds * machine->sms));
}

static double tensor_roof(const Launch *launch) {
    enum { USUAL_PRODUCT = 16 * 8 * 16 };
    EACH (const Instruction, at, launch->kernel->code)
        if (is_product(at))
            return roof(launch->machine, CLASS_TENSOR, tensor_work(at), multiply_adds(at));
    return roof(launch->machine, CLASS_TENSOR, USUAL_PRODUCT, USUAL_PRODUCT);
}

Roofs launch_roofs(const Launch *launch) {
    const Machine *machine = launch->machine;
    int64_t lanes = machine->warp_size;
    return (Roofs){{[FLOPS_FP32] = roof(machine, CLASS_FP32, lanes, lanes),
                    [FLOPS_FP64] = roof(machine, CLASS_FP64, lanes, lanes),
                    [FLOPS_FP16] = roof(machine, CLASS_FP16, lanes, 2 * lanes),
                    [FLOPS_TENSOR] = tensor_roof(launch)},
                   per_second(machine, (double)machine->memory.bandwidth)};
}
