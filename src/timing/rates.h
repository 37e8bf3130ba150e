/* Shares and rates that follow from a run's totals. */
#pragma once

#include "timing/sim.h"

double totals_issue_utilization(const Launch *launch, const Totals *totals);
double totals_simd_efficiency(const Launch *launch, const Totals *totals);
double totals_achieved_occupancy(const Launch *launch, const Totals *totals);
double totals_pipe_utilization(const Launch *launch, const Totals *totals, int pipe);
double totals_hit_rate(const Totals *totals, MemoryLevel level);
int64_t totals_bytes_moved(const Launch *launch, const Totals *totals, MemoryLevel level);
/* Of L2 or DRAM, with what is lost, and without so many bytes that still wait in its queue. */
double totals_bandwidth_utilization(const Launch *launch, const Totals *totals, MemoryLevel level,
                                    int64_t queued);
/* Of the busiest atomic unit. In the middle of a run it counts the turns that are still to come. */
double totals_atomic_utilization(const Totals *totals);

/* Of all kinds of operation together: 10^9 a second, and for each byte of DRAM; 0 if it moved none.
 */
double totals_gflops(const Launch *launch, const Totals *totals);
double totals_arithmetic_intensity(const Launch *launch, const Totals *totals);

/* The most that the launch's machine can do. The tensor cores' roof is that for the kernel's type.
 */
typedef struct {
    double gflops[FLOPS_KINDS];
    double dram_gb_per_second; /* 0 for no limit */
} Roofs;

Roofs launch_roofs(const Launch *launch);
