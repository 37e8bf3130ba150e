/* One launch: a kernel, a grid, and the bytes of its parameters. It owns none of them. */
#pragma once

#include "gpu/config.h"
#include "gpu/memory.h"
#include "isa/kernel.h"

typedef struct {
    const GpuConfig *gpu;
    const Kernel *kernel;
    int64_t threads[3], blocks[3];
    const uint8_t *parameters;
    const uint64_t *addresses;      /* of the kernel's symbols, from link_kernel */
    const uint8_t *shared_contents; /* of the shared symbols as a block starts; null for zeros */
    int64_t registers;              /* for each thread, or 0 if not known */
    int64_t shared_bytes;           /* beyond the shared symbols */
    int64_t max_instructions;
    bool limits_each_block; /* with no clock, the count starts again whenever a block ends */
    int64_t stack_bytes, output_bytes; /* for subroutines, and for printf */
    bool may_sync_grid;  /* a scenario's kernel may try, as a cooperative launch's can */
    bool is_cooperative; /* all its blocks run at once, and may wait for each other */
    Span place;          /* for errors about the launch as a whole */
} Launch;

typedef enum {
    LIMITER_WARPS,
    LIMITER_BLOCKS,
    LIMITER_REGISTERS,
    LIMITER_SHARED,
    LIMITER_COUNT
} Limiter;
extern const char *const LIMITER_NAMES[LIMITER_COUNT + 1];

typedef struct {
    int64_t allowed[LIMITER_COUNT]; /* blocks, or NEVER where the limit does not apply */
    Limiter limiter;
    int blocks;
} Occupancy;

INLINE int64_t volume(const int64_t size[3]) {
    return size[0] * size[1] * size[2];
}
INLINE int block_warps(const Launch *launch) {
    return (int)divide_up(volume(launch->threads), launch->gpu->warp_size);
}
INLINE int64_t block_shared_bytes(const Launch *launch) {
    return kernel_static_shared_bytes(launch->kernel) + launch->shared_bytes;
}

/* Where machine code has the shared memory of cooperative groups. */
INLINE int64_t launch_scratch_start(const Launch *launch) {
    return round_up(launch->kernel->dynamic_shared + launch->shared_bytes, FRAME_ALIGNMENT);
}

INLINE int64_t thread_local_bytes(const Launch *launch) {
    return launch->kernel->local_bytes +
           (kernel_ptx(launch->kernel)->subroutines.count ? launch->stack_bytes : 0);
}

Occupancy launch_occupancy(const Launch *launch);
