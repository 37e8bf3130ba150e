#include "gpu/config.h"

#include <stdlib.h>

int gpu_capability(const GpuConfig *gpu) {
    char *dot = NULL;
    long major = strtol(gpu->capability, &dot, 10);
    return *dot == '.' ? (int)(10 * major + dot[1] - '0') : 0;
}

int64_t gpu_initiation_interval(const GpuConfig *gpu, OpClass op_class, int pipe) {
    return gpu->classes[op_class].passes * divide_up(gpu->warp_size, gpu->pipes[pipe].lanes);
}

int gpu_pipe_instances(const GpuConfig *gpu, int pipe) {
    return (int)(gpu->pipes[pipe].count * (gpu->pipes[pipe].per == PER_SM ? 1 : gpu->schedulers));
}
