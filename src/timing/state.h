/* The private state of a timed run: its SMs, their warp and block slots, and the execution pipes.
 *
 * All that changes during a run lies in the grid's state, in the device, and in one block of
 * memory, `Sim.launch_state`, so a snapshot is a copy. The pointers in that block lead to fixed
 * places in the same run. A set of warps has a bit for each warp slot of an SM. */
#pragma once

#include "simt/memory/bank_conflicts.h"
#include "timing/fast/fast_state.h"
#include "timing/sim.h"
#include "timing/wheel.h"

/* Why a warp cannot issue. Where several reasons apply, the stall is charged to the first. */
typedef enum {
    STALL_CONTROL, /* a branch, a block barrier or a fence */
    STALL_MEMORY,  /* a load from global memory */
    STALL_SHARED,  /* a load from shared memory */
    STALL_RESULT,  /* any other result */
    STALL_REASONS
} StallReason;

/* The cycle in which a register is usable, times STALL_REASONS, plus the reason for the wait. So
 * the larger of two entries is the later. */
typedef uint64_t ScoreboardEntry;

/* One of an SM's places for a warp: the warp, and all that is known of its timing. */
typedef struct {
    /* By reason, when each stall before the next instruction ends. A stall that does not apply ends
     * in the past. */
    _Alignas(64) Cycle until[STALL_REASONS];
    Cycle waiting_since;     /* the cycle after the warp's last issue, or the cycle of its start */
    uint8_t number;          /* among the slots of the SM */
    uint8_t scheduler;       /* the one that serves this slot, if warps are partitioned */
    WarpState control_state; /* what STALL_CONTROL counts as; that of a fence counts as memory */
    Warp warp;
    /* When the warp's last global load and its last shared load arrive. The place of STALL_CONTROL
     * says when its last instruction leaves its pipe. */
    _Alignas(64) Cycle latest[STALL_RESULT];
    FastWarp fast;
    ScoreboardEntry scoreboard[]; /* the warp's registers follow it */
} WarpSlot;

/* After its block has left, a slot turns over for `block_turnover` cycles before it is free. */
typedef enum { BLOCK_SLOT_FREE, BLOCK_SLOT_RUNNING, BLOCK_SLOT_TURNING_OVER } BlockSlotState;

/* Room for one block. With W warps in a block, block slot b has the warp slots from b W on. */
typedef struct {
    _Alignas(64) Block block; /* first, so that a warp's block leads to its slot */
    BlockSlotState state;
    Cycle finish;           /* the latest finish of the warps that have no instruction left */
    Cycle copies_arrive[8]; /* when the copies tied to an mbarrier arrive, by its address */
} BlockSlot;

typedef struct {
    Cycle next_issue;
    SchedulerState policy_state;
} Scheduler;

/* A streaming multiprocessor. The fields are in the order in which a tick needs them, so that a
 * tick touches few lines of the host's cache. */
typedef struct {
    _Alignas(64) Bitmask awake; /* warps that wait for nothing but a pipe and a scheduler */
    Cycle last_tick;
    Bitmask ready; /* warps that were eligible in the last tick, but were not picked */
    int16_t index, block_count;
    int16_t first_scheduler; /* picks first in the next tick */
    uint8_t *warp_slots;
    Cycle *group_free_at;   /* by pipe group: when it has a free instance */
    Bitmask *group_waiters; /* by pipe group: the warps whose next instruction can use it */
    FastSm fast;
    TimingWheel wakeups; /* when each sleeping warp has its operands */

    uint8_t blocks_by_age[MAX_WARPS]; /* the block slots in use, oldest first */
    CacheLine last_constant_line;     /* a copy of the constant cache's most recent line */
    Scheduler *schedulers;
    BlockSlot *block_slots;
    Cache l1, constant_cache;
    Cycle stores_done; /* when the SM has heard that its global stores and atomics are done */
    Bitmask resident, free_block_slots;
    Cycle next_start;            /* the first cycle in which another block may start here */
    Cycle busy_since;            /* when the SM last went from no block to one */
    Cycle block_ends[MAX_WARPS]; /* when each block slot leaves its state; NEVER until known */
} Sm;

/* SMs are handled in groups of 64, so that a Bitmask or a TimingWheel covers a group. */
enum { SM_GROUPS = MAX_SMS / 64 };

/* The part of the state that belongs to no single SM. */
typedef struct {
    Cycle now; /* the first cycle that has not run */
    int64_t blocks_started, blocks_done;
    int64_t solo_end;        /* no block from this one on starts until all before it are done */
    Cycle next_start;        /* when a waiting block may next find room */
    int64_t next_start_turn; /* the first unused one of the turns that `start_rate` gives */
    int last_live_sm;        /* the SM that last showed that there is no deadlock */
    Counters counters;
    Bitmask sms_with_room[SM_GROUPS];  /* SMs that have a free block slot */
    TimingWheel ticks[SM_GROUPS];      /* when each SM's schedulers next have work */
    TimingWheel departures[SM_GROUPS]; /* when a block slot of each SM next changes its state */
} LaunchTiming;

/* How a scheduler reaches one kind of execution pipe. The instances of that pipe that one owner
 * has, a scheduler or the SM, form a pipe group. Four schedulers with two ALUs each make four
 * groups of two instances; one load/store unit for the SM makes one group of one. */
typedef struct {
    int pipe;             /* in GpuConfig.pipes */
    int first_group;      /* scheduler 0's group; those of the other schedulers follow */
    int is_per_scheduler; /* 1, or 0 if all schedulers share one group */
    int first_instance;   /* among the instances of all pipes of the SM */
    int count;            /* instances in a group; 0 for a class that needs no pipe */
    bool cost_varies;     /* from one instruction of the class to the next (variable_costs.h) */
    int64_t interval;     /* the initiation interval: how long an instruction occupies the pipe */
    int64_t latency;      /* never less than the interval */
} DispatchPort;

/* The ports of an instruction class, in order of preference. A class that needs no pipe has one
 * port, whose group is always free. */
typedef struct {
    int count;
    int64_t latency;
    DispatchPort items[MAX_PIPES];
} ClassPorts;

/* A tick tests pipe groups as vectors of the host, and the first MIN_PIPE_GROUPS with no loop. */
enum { GROUPS_PER_VECTOR = 4, MIN_PIPE_GROUPS = 12 };
/* Jia et al. 2018 measured these figures of the constant cache on Volta. */
enum { CONSTANT_LINE_BYTES = 64, CONSTANT_WAYS = 4 };

struct Sim {
    Grid grid;
    GpuConfig gpu;
    Device *device;
    Cycle device_cycle_at_launch; /* the device's clock in cycle 0 */
    const Experiment *experiment; /* or null */
    Arena arena;

    int sm_groups;
    int block_slot_count, warp_slot_count, pipe_groups, instances; /* in each SM */
    int64_t blocks, max_instructions;
    size_t registers_offset;                /* from a WarpSlot to its warp's registers */
    size_t block_bytes;                     /* of each block in `block_data` */
    DispatchPort pipe_ports[MAX_PIPES + 1]; /* by pipe; `count` is 0 for one that goes unused */
    ClassPorts ports[CLASS_COUNT];
    Bitmask served_slots[MAX_SCHEDULERS]; /* the slots that each scheduler may pick */
    CacheShape l1, constant_cache;
    int shared_groups;           /* pipe groups that belong to the whole SM; they come first */
    Bitmask greedy_mask;         /* all slots if the policy is greedy, and else none */
    CachedPasses *cached_passes; /* by LoweredOp.access_number */
    FastPath fast;

    /* The block of all that changes. The pointers after it lead into it. */
    uint8_t *launch_state;
    size_t launch_state_bytes;
    LaunchTiming *timing;
    Sm *sms;
    Scheduler *schedulers;
    Cycle *group_arrays;  /* for each SM, its `group_free_at` and then its `group_waiters` */
    Cycle *instance_free; /* when each instance is free; only groups of several use it */
    BlockSlot *block_slots;
    uint8_t *block_data, *warp_slots, *warp_data;
    LineCounts *lines; /* by pc */
    CacheLine *l1_lines, *constant_lines;
};

INLINE ScoreboardEntry scoreboard_entry(Cycle ready, StallReason reason) {
    return (ScoreboardEntry)ready * STALL_REASONS + reason;
}
INLINE Cycle scoreboard_entry_cycle(ScoreboardEntry entry) {
    return (Cycle)(entry / STALL_REASONS);
}

INLINE WarpSlot *warp_slot(const Sim *sim, const Sm *sm, int number) {
    return (WarpSlot *)(sm->warp_slots + number * sim->grid.warp_stride);
}
INLINE BlockSlot *warp_slot_block(const WarpSlot *slot) {
    return (BlockSlot *)slot->warp.block;
}
/* A number that no slot of any other SM has. */
INLINE size_t warp_slot_id(const Sim *sim, const Sm *sm, const WarpSlot *slot) {
    return (size_t)sm->index * sim->warp_slot_count + slot->number;
}
INLINE Bitmask block_slot_warps(const Sim *sim, int block_slot) {
    return first_bits(sim->grid.block_warps) << block_slot * sim->grid.block_warps;
}
INLINE const LoweredOp *warp_slot_next_op(const Sim *sim, const WarpSlot *slot) {
    return &sim->grid.code.ops[slot->warp.top.pc];
}
INLINE bool warp_slot_has_instructions(const Sim *sim, const WarpSlot *slot) {
    return slot->warp.top.pc < sim->grid.code.length;
}
INLINE int pipe_group_of(const DispatchPort *port, int scheduler) {
    return port->first_group + port->is_per_scheduler * scheduler;
}
/* The cycle of the launch in which the queues of memory are empty. */
INLINE Cycle sim_memory_idle(const Sim *sim) {
    return sim->device->persistent->idle - sim->device_cycle_at_launch;
}
