#include "timing/rates.h"

#include "isa/matrices.h"

double totals_issue_utilization(const Launch *launch, const Totals *totals) {
    const GpuConfig *gpu = launch->gpu;
    return ratio((double)totals->states[STATE_ISSUING],
                 (double)(gpu->sms * gpu->schedulers) *
                     (double)divide_up(totals->cycles, gpu->issue_interval));
}

double totals_simd_efficiency(const Launch *launch, const Totals *totals) {
    return ratio((double)totals->thread_instructions,
                 (double)totals->counters.instructions * (double)launch->gpu->warp_size);
}

double totals_achieved_occupancy(const Launch *launch, const Totals *totals) {
    return ratio((double)totals->warp_cycles,
                 (double)totals->counters.sm_cycles * (double)launch->gpu->limits.warps);
}

double totals_pipe_utilization(const Launch *launch, const Totals *totals, int pipe) {
    return ratio((double)totals->counters.pipe_busy_cycles[pipe],
                 (double)totals->cycles * (double)launch->gpu->sms *
                     gpu_pipe_instances(launch->gpu, pipe));
}

int totals_busiest_pipe(const Launch *launch, const Totals *totals) {
    int busiest = 0;
    for (int pipe = 1; pipe < launch->gpu->pipe_count; pipe++)
        if (totals_pipe_utilization(launch, totals, pipe) >
            totals_pipe_utilization(launch, totals, busiest))
            busiest = pipe;
    return busiest;
}

double totals_hit_rate(const Totals *totals, MemoryLevel level) {
    return ratio((double)totals->counters.traffic.hits[level],
                 (double)totals->counters.traffic.lookups[level]);
}

int64_t totals_bytes_moved(const Launch *launch, const Totals *totals, MemoryLevel level) {
    return totals->counters.traffic.moved[level] * launch->gpu->memory.sector;
}

double totals_bandwidth_utilization(const Launch *launch, const Totals *totals, MemoryLevel level,
                                    int64_t queued) {
    int64_t taken =
        totals_bytes_moved(launch, totals, level) + totals->counters.traffic.lost[level];
    return MIN(1, ratio((double)(taken - queued),
                        (double)hierarchy_bandwidth(launch->gpu, level) * (double)totals->cycles));
}

double totals_atomic_utilization(const Totals *totals) {
    return MIN(1,
               ratio((double)totals->counters.traffic.atomic_busy_cycles, (double)totals->cycles));
}

double totals_start_utilization(const Launch *launch, const Totals *totals) {
    return ratio(START_PERIOD * (double)totals->blocks_done,
                 (double)launch->gpu->start_rate * (double)totals->cycles);
}

static double all_flops(const Totals *totals) {
    double sum = 0;
    for (int kind = 0; kind < FLOPS_KINDS; kind++)
        sum += (double)totals->flops[kind];
    return sum;
}

/* Converts a count for each cycle to 10^9 a second. */
static double per_second(const GpuConfig *gpu, double per_cycle) {
    return per_cycle * (double)gpu->clock_mhz / 1000;
}

double totals_gflops(const Launch *launch, const Totals *totals) {
    return per_second(launch->gpu, ratio(all_flops(totals), (double)totals->cycles));
}

double totals_arithmetic_intensity(const Launch *launch, const Totals *totals) {
    return ratio(all_flops(totals), (double)totals_bytes_moved(launch, totals, LEVEL_DRAM));
}

/* The peak GFLOP/s of a class, if each instruction does `multiply_adds` and gives the lanes of its
 * pipe so much `work`. */
static double roof(const GpuConfig *gpu, OpClass op_class, int64_t work, int64_t multiply_adds) {
    const ClassTiming *timing = &gpu->classes[op_class];
    double issues = (double)(gpu->schedulers * gpu->dispatch) / (double)gpu->issue_interval,
           taken = timing->pipe_count ? 0 : issues;
    for (const int *pipe = timing->pipes; pipe < timing->pipes + timing->pipe_count; pipe++)
        taken += gpu_pipe_instances(gpu, *pipe) /
                 (double)(timing->passes * divide_up(work, gpu->pipes[*pipe].lanes));
    return per_second(gpu, MIN(taken, issues) * (double)(2 * multiply_adds * gpu->sms));
}

static double tensor_roof(const Launch *launch) {
    enum { USUAL_PRODUCT = 16 * 8 * 16 };
    EACH (const Instruction, at, launch->kernel->code)
        if (is_mma(at))
            return roof(launch->gpu, CLASS_TENSOR, gpu_tensor_work(launch->gpu, at),
                        matrix_multiply_adds(at));
    return roof(launch->gpu, CLASS_TENSOR, USUAL_PRODUCT, USUAL_PRODUCT);
}

Roofs launch_roofs(const Launch *launch) {
    const GpuConfig *gpu = launch->gpu;
    int64_t lanes = gpu->warp_size;
    return (Roofs){{[FLOPS_FP32] = roof(gpu, CLASS_FP32, lanes, lanes),
                    [FLOPS_FP64] = roof(gpu, CLASS_FP64, lanes, lanes),
                    [FLOPS_FP16] = roof(gpu, CLASS_FP16, lanes, 2 * lanes),
                    [FLOPS_TENSOR] = tensor_roof(launch)},
                   per_second(gpu, (double)gpu->memory.bandwidth)};
}
