/* A GPU as numbers, and one launch of a kernel on it. docs/machine.md explains each figure. */
#pragma once

#include "base/limits.h"
#include "kernel/program.h"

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
} Unit;

typedef struct {
    int units[MAX_UNITS]; /* in order of preference */
    int unit_count;
    int64_t latency, passes;
} Timing;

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
    Unit units[MAX_UNITS];
    int unit_count;
    Timing classes[CLASS_COUNT];
} Machine;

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

typedef struct {
    Machine machine;
    Program program;
    Layout layout;
    int64_t threads[3], blocks[3];
    int64_t registers;    /* for each thread, or 0 if not known */
    int64_t shared_bytes; /* beyond the shared arrays */
    int64_t max_instructions;
    Span place; /* for errors about the launch as a whole */
} Launch;

INLINE int64_t volume(const int64_t size[3]) {
    return size[0] * size[1] * size[2];
}
INLINE int block_warps(const Launch *launch) {
    return (int)divide_up(volume(launch->threads), launch->machine.warp_size);
}
INLINE int64_t block_shared_bytes(const Launch *launch) {
    return launch->program.dynamic_shared + launch->shared_bytes;
}

Occupancy launch_occupancy(const Launch *launch);
/* The cycles for which an instruction of the class holds the unit. */
int64_t unit_hold(const Machine *machine, OpClass op_class, int unit);
/* How many of the unit one SM has. */
int unit_instances(const Machine *machine, int unit);
