/* The configuration of a GPU. Each field is set by a key of docs/machine.md, which has its details.
 */
#pragma once

#include "base/limits.h"
#include "isa/opcodes.h"

typedef int64_t Cycle;
#define NEVER (INT64_MAX / 8)

/* The most that DRAM's bandwidth and the times of its banks can be. */
enum { MAX_BANDWIDTH = 1 << 30, MAX_BANK_CYCLES = 1000000 };

/* Whether each scheduler owns a share of an SM's warps, or all schedulers share all of them. */
enum { POOL_PARTITIONED, POOL_COMMON };
/* Which ready warp a scheduler picks. */
enum {
    POLICY_ROUND_ROBIN,
    POLICY_OLDEST,
    POLICY_GREEDY_OLDEST,
    POLICY_GREEDY_YOUNGEST,
    POLICY_COUNT
};
/* A SIMT stack alone, or Volta's independent thread scheduling. */
enum { DIVERGENCE_STACK, DIVERGENCE_INDEPENDENT };
/* Whether registers are allocated for each warp, or for a whole block. */
enum { OWNER_WARP, OWNER_BLOCK };
enum { PER_SCHEDULER, PER_SM };

/* An execution pipe, which a scenario calls a unit. All figures in this file are int64_t, so that
 * one table of settings can fill them. */
typedef struct {
    const char *name;
    int64_t count; /* of instances */
    int64_t lanes;
    int64_t per; /* PER_SCHEDULER or PER_SM */
} PipeConfig;

/* The value of a key that takes several numbers. */
enum { MAX_LISTED_NUMBERS = 16 };
typedef struct {
    int64_t count;
    int64_t items[MAX_LISTED_NUMBERS];
} NumberList;

/* How one class of instructions is timed. */
typedef struct {
    int pipes[MAX_PIPES]; /* that can run it, in order of preference */
    int pipe_count;
    int64_t latency;
    int64_t passes; /* how many times a warp goes through the pipe */
    bool follows;   /* it is a copy of its parent class's timing, as none of its keys was set */
} ClassTiming;

typedef struct {
    const char *name, *about;
    int64_t sms, clock_mhz, warp_size;
    int64_t schedulers;     /* in an SM */
    int64_t dispatch;       /* instructions that a scheduler can issue from one warp in a cycle */
    int64_t issue_interval; /* cycles from one issue of a scheduler to its next */
    int64_t warp_pool, policy, divergence;
    int64_t block_interval; /* cycles between the starts of two blocks on an SM */
    int64_t block_turnover; /* cycles from a block's end until its room can be used again */
    const char *lacks;      /* the features that the GPU does not have */
    /* What limits occupancy. A `unit` is a granularity of allocation. */
    struct {
        int64_t warps, blocks, block_threads, registers, thread_registers, register_owner;
        int64_t register_unit, warp_unit, shared_bytes, shared_unit, shared_reserved;
    } limits;
    /* Latencies are in cycles, and bandwidths in bytes a cycle. */
    struct {
        int64_t latency, bandwidth; /* of DRAM */
        int64_t sector;             /* in bytes */
        int64_t banks;              /* of shared memory */
        int64_t pass_bytes;         /* that L1 delivers in one pass */
    } memory;
    struct {
        int64_t bytes, latency, ways;
        int64_t holds_shared; /* shared memory is carved out of L1 */
    } l1;
    struct {
        int64_t bytes, latency, ways, bandwidth, partitions;
        int64_t far_latency; /* of a hit in another partition */
    } l2;
    struct {
        int64_t banks;
        int64_t busy;       /* cycles for which an access keeps its bank */
        int64_t turnaround; /* further cycles when a bank changes between reads and writes */
    } dram;
    PipeConfig pipes[MAX_PIPES];
    int pipe_count;
    ClassTiming classes[CLASS_COUNT];

    /* From here on, a figure of 0 is off or unknown, and a description leaves it out. */
    const char *capability; /* such as "7.0", or empty */
    /* The limits on a launch. */
    struct {
        int64_t block_z, grid[3], block_shared, shared_opt_in;
        int64_t barriers, constant_bytes, parameter_bytes, local_bytes;
    } launch;
    /* The card's DRAM, as the runtime reports it. */
    struct {
        int64_t bytes, bus_bits;
    } board;
    int64_t splits_wide;      /* 64- and 128-bit shared accesses go by half and quarter warps */
    int64_t serial_constants; /* constant memory takes a pass for each different address */
    struct {
        int64_t passes;                          /* in shared memory */
        int64_t cycles, far_cycles, units, span; /* in global memory */
    } atomics;
    int64_t launch_ns;     /* the cost of a launch */
    int64_t start_rate;    /* blocks that the GPU can start in 100 cycles */
    int64_t pass_cycles;   /* for each pass of shared memory or L1 */
    int64_t partial_bytes; /* of bandwidth that a store to a part of a sector costs besides */
    int64_t store_percent; /* the further bandwidth of L2 that a store takes */
    int64_t write_percent; /* the further bandwidth that a write takes among reads */
    /* The least bandwidth that a visit to a line of DRAM takes, since it has to open a row. */
    int64_t activate_bytes;
    int64_t dirty_ways;       /* the most lines of a set of L2 that may await writing back */
    int64_t tag_banks;        /* lines that L1 can look up in one pass, wherever they lie */
    int64_t port_bytes;       /* that pass between an SM and L2 in a cycle */
    NumberList carveouts_kib; /* the shares of L1 that shared memory can be given */
    int64_t fence_cycles;     /* that a fence takes once the accesses before it are done */
    int64_t poll_cycles;      /* for which a volatile load holds the line's atomic unit */
    int64_t float_sum_passes; /* through the tensor cores, of a product that sums in floats */
    /* A clock that the SMs are to change to. It is 0 again once gpu_change_sm_clock has run. */
    int64_t sm_clock_mhz;
    /* These time only machine code. */
    int64_t operand_latency, constant_cache, constant_miss, constant_fill;
    /* The link to the host, which times only whole programs. Rates are in MB/s, which is bytes a
     * microsecond. */
    struct {
        int64_t pinned_to_gpu, pinned_to_host, pageable_to_gpu, pageable_to_host;
        int64_t copy_engines;
        int64_t copy_ns;   /* the cost of a copy, whatever its size */
        int64_t wait_ns;   /* from a command's end until a host that waits for it goes on */
        int64_t migration; /* the rate at which page faults move managed memory */
        int64_t fault_ns;  /* the cost of the first of a kernel's page faults */
    } link;
} GpuConfig;

/* The cycles that `start_rate` refers to. */
enum { START_PERIOD = 100 };

/* 70 for compute capability 7.0, and 0 for a GPU that has none. */
int gpu_capability(const GpuConfig *gpu);

/* Makes `sm_clock_mhz` the GPU's clock. DRAM has a clock of its own, so its figures are restated in
 * the new cycles. */
void gpu_change_sm_clock(GpuConfig *gpu);

/* Scales a figure of which 0 means that there is no limit. */
int64_t gpu_scale_limit(int64_t limit, double factor);
/* Leaves the GPU so many SMs, with a share of the bandwidths and of DRAM's banks. */
void gpu_cut_down(GpuConfig *gpu, int64_t sms, double share);
/* Makes the atomic units as busy with a share of the atomics as they would be with all. */
void gpu_slow_atomics(GpuConfig *gpu, double share);

/* What an mma asks of a tensor pipe's lanes, in multiply-adds of halves. */
int64_t gpu_tensor_work(const GpuConfig *gpu, const struct Instruction *mma);
/* The cycles for which an instruction of the class keeps the pipe busy. */
int64_t gpu_initiation_interval(const GpuConfig *gpu, OpClass op_class, int pipe);
/* How many instances of the pipe one SM has. */
int gpu_pipe_instances(const GpuConfig *gpu, int pipe);
