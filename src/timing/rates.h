/* The rates and utilizations that follow from a run's totals, and the roofs of its roofline. */
#pragma once

#include "timing/sim.h"

/* A pipe or the schedulers set the pace if they are busy for this share of the time. A bandwidth
 * does so sooner, since its queue is long before it is full. */
#define SATURATED 0.8
#define SATURATED_BANDWIDTH 0.75
/* Atomics hardly queue at a unit that is less busy than this. */
#define QUEUING_ATOMICS 0.1

double totals_issue_utilization(const Launch *launch, const Totals *totals);
double totals_simd_efficiency(const Launch *launch, const Totals *totals);
double totals_achieved_occupancy(const Launch *launch, const Totals *totals);
double totals_pipe_utilization(const Launch *launch, const Totals *totals, int pipe);
/* On a GPU with no pipes this is 0, whose utilization is 0. */
int totals_busiest_pipe(const Launch *launch, const Totals *totals);
double totals_hit_rate(const Totals *totals, MemoryLevel level);
int64_t totals_bytes_moved(const Launch *launch, const Totals *totals, MemoryLevel level);
/* The utilization of L2 or DRAM. It counts lost bandwidth as used, and leaves out the `queued`
 * bytes that still wait. */
double totals_bandwidth_utilization(const Launch *launch, const Totals *totals, MemoryLevel level,
                                    int64_t queued);
/* The utilization of the busiest atomic unit. In the middle of a run it includes turns that are
 * still to come. */
double totals_atomic_utilization(const Totals *totals);
/* The share of the GPU's turns to start a block that went to blocks which have ended. */
double totals_start_utilization(const Launch *launch, const Totals *totals);

/* Both count all kinds of floating-point operation together: in 10^9 a second, and for each byte of
 * DRAM traffic. The intensity is 0 if DRAM moved nothing. */
double totals_gflops(const Launch *launch, const Totals *totals);
double totals_arithmetic_intensity(const Launch *launch, const Totals *totals);

/* The most that the launch's GPU can do. The tensor cores' roof is for the type that the kernel
 * multiplies. */
typedef struct {
    double gflops[FLOPS_KINDS];
    double dram_gb_per_second; /* 0 for no limit */
} Roofs;

Roofs launch_roofs(const Launch *launch);
