/* A GPU as numbers. docs/machine.md explains each figure. */
#pragma once

#include "base/limits.h"
#include "isa/opcodes.h"

typedef int64_t Cycle;
#define NEVER (INT64_MAX / 8)

enum { POOL_PARTITIONED, POOL_COMMON };
enum {
    POLICY_ROUND_ROBIN,
    POLICY_OLDEST,
    POLICY_GREEDY_OLDEST,
    POLICY_GREEDY_YOUNGEST,
    POLICY_COUNT
};
enum { DIVERGENCE_STACK, DIVERGENCE_INDEPENDENT };
enum { OWNER_WARP, OWNER_BLOCK };
enum { PER_SCHEDULER, PER_SM };

/* The figures are all int64_t, so that one table of settings can fill them. */
typedef struct {
    const char *name;
    int64_t count, lanes, per;
} PipeConfig;

typedef struct {
    int pipes[MAX_PIPES]; /* in order of preference */
    int pipe_count;
    int64_t latency, passes;
    bool follows; /* all of it is its parent's, as no key of its own was set */
} ClassTiming;

typedef struct {
    const char *name, *about;
    int64_t sms, clock_mhz, warp_size, schedulers, dispatch, issue_interval;
    int64_t warp_pool, policy, divergence, block_interval, block_turnover;
    const char *lacks;
    struct {
        int64_t warps, blocks, block_threads, registers, thread_registers, register_owner;
        int64_t register_unit, warp_unit, shared_bytes, shared_unit, shared_reserved;
    } limits;
    struct {
        int64_t latency, bandwidth, sector, banks, pass_bytes;
    } memory;
    struct {
        int64_t bytes, latency, ways, holds_shared;
    } l1;
    struct {
        int64_t bytes, latency, ways, bandwidth, partitions, far_latency;
    } l2;
    struct {
        int64_t banks, busy, turnaround;
    } dram;
    PipeConfig pipes[MAX_PIPES];
    int pipe_count;
    ClassTiming classes[CLASS_COUNT];

    /* From here on, a figure of 0 is off or unknown, and a description leaves it out. */
    const char *capability; /* such as "7.0", or empty */
    struct {
        int64_t block_z, grid[3], block_shared, shared_opt_in;
        int64_t barriers, constant_bytes, parameter_bytes, local_bytes;
    } launch;
    struct {
        int64_t bytes, bus_bits;
    } board;
    int64_t splits_wide, serial_constants;
    struct {
        int64_t passes;                          /* in shared memory */
        int64_t cycles, far_cycles, units, span; /* in global memory */
    } atomics;
    int64_t launch_ns, start_rate; /* the second in blocks for 100 cycles */
    int64_t pass_cycles, partial_bytes, write_percent;
    /* For machine code. */
    int64_t operand_latency, constant_cache, constant_miss;
} GpuConfig;

/* 70 for compute capability 7.0, and 0 for a GPU that has none. */
int gpu_capability(const GpuConfig *gpu);

/* The cycles for which an instruction of the class holds the unit. */
int64_t gpu_initiation_interval(const GpuConfig *gpu, OpClass op_class, int unit);
/* How many of the unit one SM has. */
int gpu_pipe_instances(const GpuConfig *gpu, int unit);
