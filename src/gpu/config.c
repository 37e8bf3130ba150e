#include "gpu/config.h"

#include <stdlib.h>

int gpu_capability(const GpuConfig *gpu) {
    char *dot = NULL;
    long major = strtol(gpu->capability, &dot, 10);
    return *dot == '.' ? (int)(10 * major + dot[1] - '0') : 0;
}

int64_t gpu_initiation_interval(const GpuConfig *gpu, OpClass op_class, int unit) {
    return gpu->classes[op_class].passes * divide_up(gpu->warp_size, gpu->pipes[unit].lanes);
}

int gpu_pipe_instances(const GpuConfig *gpu, int unit) {
    return (int)(gpu->pipes[unit].count * (gpu->pipes[unit].per == PER_SM ? 1 : gpu->schedulers));
}
