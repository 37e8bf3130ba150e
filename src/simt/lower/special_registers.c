#include "simt/lower/special_registers.h"

#include "simt/lower/lane_values.h"

static int64_t coordinate(const int64_t size[3], int64_t index, int axis) {
    for (int i = 0; i < axis; i++)
        index /= size[i];
    return index % size[axis];
}

/* Returns %globaltimer, in nanoseconds. */
static uint64_t timer(const Launch *launch, Cycle now) {
    return (uint64_t)(now / launch->gpu->clock_mhz * 1000 +
                      now % launch->gpu->clock_mhz * 1000 / launch->gpu->clock_mhz);
}

static uint64_t grid_sync_workspace(const Launch *launch) {
    return launch->may_sync_grid ? launch->addresses[launch->kernel->workspace] : 0;
}

uint64_t special_register_value(const Launch *launch, SpecialRegister special,
                                ThreadPosition where) {
    int warp_size = (int)launch->gpu->warp_size, lane = where.thread % warp_size;
    if (special <= SPECIAL_TID_Z)
        return coordinate(launch->threads, where.thread, (int)special - SPECIAL_TID_X);
    if (special <= SPECIAL_NTID_Z)
        return launch->threads[special - SPECIAL_NTID_X];
    if (special <= SPECIAL_NCTAID_Z)
        return launch->blocks[special - SPECIAL_NCTAID_X];
    switch (special) {
    case SPECIAL_LANEID: return lane;
    case SPECIAL_WARPID: return where.thread / warp_size;
    case SPECIAL_WARP_SZ: return warp_size;
    case SPECIAL_NSMID: return launch->gpu->sms;
    case SPECIAL_LANEMASK_EQ: return bit(lane);
    case SPECIAL_LANEMASK_LT: return first_bits(lane);
    case SPECIAL_LANEMASK_LE: return first_bits(lane + 1);
    case SPECIAL_LANEMASK_GT: return first_bits(warp_size) & ~first_bits(lane + 1);
    case SPECIAL_LANEMASK_GE: return first_bits(warp_size) & ~first_bits(lane);
    case SPECIAL_DYNAMIC_SMEM: return launch->shared_bytes;
    case SPECIAL_TOTAL_SMEM: return block_shared_bytes(launch);
    case SPECIAL_NWARPID: return launch->gpu->limits.warps;
    case SPECIAL_WORKSPACE_HIGH: return grid_sync_workspace(launch) >> 32;
    case SPECIAL_WORKSPACE_LOW: return (uint32_t)grid_sync_workspace(launch);
    case SPECIAL_CLOCK_HIGH: return where.now >> 32;
    case SPECIAL_TIMER: return timer(launch, where.now);
    case SPECIAL_TIMER_LOW: return (uint32_t)timer(launch, where.now);
    case SPECIAL_TIMER_HIGH: return timer(launch, where.now) >> 32;
    case SPECIAL_SMID: return where.sm;
    case SPECIAL_CLOCK: return (uint32_t)where.now;
    case SPECIAL_CLOCK64: return where.now;
    default: return coordinate(launch->blocks, where.block, (int)special - SPECIAL_CTAID_X);
    }
}

static uint64_t input_bits(const Launch *launch, SpecialInput wanted, ThreadPosition where) {
    uint64_t value = special_register_value(launch, wanted.special, where);
    return is_float(wanted.type)
               ? type_number_to_bits(wanted.type, (Number){.integer = (int64_t)value}, false)
               : value;
}

VECTORIZED static void broadcast(VectorRegister vregs[2], uint64_t bits) {
    vreg_broadcast(&vregs[0], (uint32_t)bits, UINT32_MAX);
    vreg_broadcast(&vregs[1], (uint32_t)(bits >> 32), UINT32_MAX);
}

void special_registers_fill(const Launch *launch, const LoweredCode *code, RegisterFileKind file,
                            ThreadPosition first, VectorRegister *vregs) {
    EACH (const SpecialInput, wanted, code->specials[file]) {
        broadcast(vregs, input_bits(launch, *wanted, first));
        ThreadPosition here = first;
        for (int lane = 1; lane < VREG_LANES && file == RF_THREAD; lane++) {
            here.thread++;
            uint64_t bits = input_bits(launch, *wanted, here);
            vregs[0].lane[lane] = (uint32_t)bits;
            vregs[1].lane[lane] = (uint32_t)(bits >> 32);
        }
        vregs += 2;
    }
}
