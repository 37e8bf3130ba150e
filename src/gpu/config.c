#include "gpu/config.h"

#include "isa/matrices.h"

#include <math.h>
#include <stdlib.h>

int gpu_capability(const GpuConfig *gpu) {
    char *dot = NULL;
    long major = strtol(gpu->capability, &dot, 10);
    return *dot == '.' ? (int)(10 * major + dot[1] - '0') : 0;
}

static int64_t rescale(int64_t figure, int64_t times, int64_t over) {
    return (figure * times + over / 2) / over;
}

void gpu_change_sm_clock(GpuConfig *gpu) {
    int64_t from = gpu->clock_mhz, to = gpu->sm_clock_mhz;
    /* The way to L2 and back is a part of DRAM's latency, and runs on the SMs' clock. */
    int64_t on_chip = gpu->l2.bytes ? MIN(gpu->l2.latency, gpu->memory.latency) : 0;
    gpu->memory.latency =
        CLAMP(on_chip + rescale(gpu->memory.latency - on_chip, to, from), 1, MAX_LATENCY);
    if (gpu->memory.bandwidth)
        gpu->memory.bandwidth = CLAMP(rescale(gpu->memory.bandwidth, from, to), 1, MAX_BANDWIDTH);
    gpu->dram.busy = MIN(rescale(gpu->dram.busy, to, from), MAX_BANK_CYCLES);
    gpu->dram.turnaround = MIN(rescale(gpu->dram.turnaround, to, from), MAX_BANK_CYCLES);
    gpu->clock_mhz = to;
    gpu->sm_clock_mhz = 0;
}

int64_t gpu_scale_limit(int64_t limit, double factor) {
    return limit ? MAX(llround((double)limit * factor), 1) : 0;
}

void gpu_cut_down(GpuConfig *gpu, int64_t sms, double share) {
    gpu->sms = sms;
    gpu->memory.bandwidth = gpu_scale_limit(gpu->memory.bandwidth, share);
    gpu->dram.banks = gpu_scale_limit(gpu->dram.banks, share);
    gpu->l2.bandwidth = gpu_scale_limit(gpu->l2.bandwidth, share);
}

void gpu_slow_atomics(GpuConfig *gpu, double share) {
    gpu->atomics.cycles = gpu_scale_limit(gpu->atomics.cycles, 1 / share);
    gpu->atomics.far_cycles = gpu_scale_limit(gpu->atomics.far_cycles, 1 / share);
}

int64_t gpu_tensor_work(const GpuConfig *gpu, const Instruction *mma) {
    return matrix_tensor_work(mma) *
           (mma->modifiers.type == F32 ? MAX(gpu->float_sum_passes, 1) : 1);
}

int64_t gpu_initiation_interval(const GpuConfig *gpu, OpClass op_class, int pipe) {
    return gpu->classes[op_class].passes * divide_up(gpu->warp_size, gpu->pipes[pipe].lanes);
}

int gpu_pipe_instances(const GpuConfig *gpu, int pipe) {
    return (int)(gpu->pipes[pipe].count * (gpu->pipes[pipe].per == PER_SM ? 1 : gpu->schedulers));
}
