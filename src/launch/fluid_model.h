/* A fluid model of a grid, which gives its waves and its tail from the instruction count of each
 * block. The blocks are dealt to the SMs as room comes free. Each block takes as large a share of
 * its SM as it can use, the oldest block first if the policy favours it. */
#pragma once

#include "functional/functional.h"

/* The cycles that one warp instruction takes. */
typedef struct {
    double sm_cycles_each;   /* of a full SM */
    double warp_cycles_each; /* of a warp that no other warp delays */
    double blocks_in_sm;     /* while the pace was measured */
    double doubt;            /* the share of `sm_cycles_each` that may be wrong */
} InstructionPace;

typedef struct {
    struct FluidSm *sms;
    int sm_count, room; /* `room` is in blocks for each SM */
    int policy;
    InstructionPace pace;
} FluidGpu;

/* The blocks that have yet to start: those from `next` up to `end`, of the grid or of `picked`. */
typedef struct {
    const FunctionalResult *work;
    int64_t grid_blocks;
    const int64_t *picked; /* or null */
    int64_t next, end;
} BlockQueue;

FluidGpu fluid_gpu_new(Arena *arena, int64_t sms, int64_t room, int64_t policy,
                       const InstructionPace *pace);
/* Adds a block that is already running, as the youngest of its SM. */
void fluid_gpu_add_block(FluidGpu *gpu, int sm, BlockWork block, double share_left);
/* Returns the cycles until the last block ends, and adds to `sm_cycles` the cycles in which each SM
 * has a block. */
double fluid_model_run(FluidGpu *gpu, BlockQueue queue, int64_t *sm_cycles);
