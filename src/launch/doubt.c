#include "launch/doubt.h"

#include <math.h>

/* How much of the time may be wrong if a resource has `known` work, and not the `projected`. The
 * resource bears on the time as it nears its `capacity` in that time, or by the share of warp
 * cycles that are `stalls` on it. */
static double doubt_from(int64_t known, int64_t projected, double capacity, double stalls) {
    double most = (double)MAX(known, projected), load = ratio(most, capacity);
    return ratio(fabs((double)(known - projected)), most) * MAX(load * load, stalls);
}

static double pass_capacity(const GpuConfig *gpu, const Totals *all) {
    return (double)all->counters.sm_cycles / (double)MAX(gpu->pass_cycles, 1);
}

double doubt_from_l1(const GpuConfig *gpu, const Totals *all, int64_t known, int64_t projected) {
    return doubt_from(known, projected, pass_capacity(gpu, all), 0);
}

double doubt_from_demand(const GpuConfig *gpu, const KnownWork *known, const Totals *all) {
    const Counters *counters = &all->counters;
    double cycles = (double)all->cycles,
           on_memory = ratio((double)all->states[STATE_MEMORY], (double)all->warp_cycles),
           on_shared = ratio((double)all->states[STATE_SHARED], (double)all->warp_cycles),
           sector = (double)gpu->memory.sector, passes = pass_capacity(gpu, all);
    double doubt =
        doubt_from(known->demand.global_sectors, counters->global_sectors,
                   cycles * (double)gpu->l2.bandwidth / sector, on_memory) +
        doubt_from(known->demand.shared_passes, counters->shared_passes, passes, on_shared) +
        doubt_from(known->demand.constant_passes, counters->constant_passes, passes, 0);
    if (!known->trace->is_whole)
        return doubt;
    /* A miss in L2 costs a warp about as much again as a hit does. */
    int64_t dram = counters->traffic.moved[LEVEL_DRAM];
    double misses =
        ratio(fabs((double)(known->dram_sectors - dram)), (double)counters->global_sectors);
    return doubt + misses * on_memory / 2 +
           doubt_from(known->dram_sectors, dram, cycles * (double)gpu->memory.bandwidth / sector,
                      0) +
           doubt_from(known->trace->atomic_busy_cycles, counters->traffic.atomic_busy_cycles,
                      cycles, 0);
}

/* The cost of such code is a guess, which may be off by a third. */
double doubt_from_unseen_code(const Kernel *kernel, const KnownWork *known,
                              const LineCounts *seen) {
    int64_t unseen = 0;
    for (int pc = 0; pc < kernel->code.count; pc++)
        unseen += seen[pc].issued ? 0 : known->functional.counts[pc].issued;
    return (double)unseen /
           (double)functional_instructions(&known->functional, kernel->code.count) / 3;
}
