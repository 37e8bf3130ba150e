/* The inside of a timed run. All that changes lies in the grid's state, in the device, and in one
 * block of memory, `state`, so a checkpoint is a copy. The pointers in that block lead to fixed
 * places in the same run. */
#pragma once

#include "timing/bank_conflicts.h"
#include "timing/fast/fast_state.h"
#include "timing/sim.h"
#include "timing/wheel.h"

/* What a warp can wait for, in the order of the states. */
typedef enum { STALL_CONTROL, STALL_MEMORY, STALL_SHARED, STALL_RESULT, STALL_REASONS } StallReason;

/* A scoreboard entry: the cycle in which a register is usable, times STALL_REASONS, plus its Wait.
 */
typedef uint64_t ScoreboardEntry;

/* One of an SM's places for a warp: the warp, and all that is known of its timing. */
typedef struct {
    /* When each wait before the next instruction ends. One that it does not have lies in the past.
     */
    _Alignas(64) Cycle until[STALL_REASONS];
    Cycle waiting_since; /* the cycle after its last issue, or that of its start */
    uint8_t number;      /* in its SM */
    uint8_t scheduler;   /* its scheduler, if warps are partitioned */
    WarpState control_state;

    Warp warp;
    /* The ends of its holds on units, and of its loads. The scoreboard knows of other results. */
    _Alignas(64) Cycle latest[STALL_RESULT];
    FastWarp fast;
    ScoreboardEntry scoreboard[]; /* its registers follow */
} WarpSlot;

typedef enum { BLOCK_SLOT_FREE, BLOCK_SLOT_RUNNING, BLOCK_SLOT_TURNING_OVER } BlockSlotState;

/* Room for one block. Block slot b has the warp slots from b times the warps in a block. */
typedef struct {
    _Alignas(64) Block block; /* first, so that a warp's block leads to its slot */
    BlockSlotState state;
    Cycle finish;           /* the latest of its warps that have no instruction left */
    Cycle copies_arrive[8]; /* for its mbarriers, by their addresses */
} BlockSlot;

/* What a policy goes by. Schedulers with no warp in common can share one. */
typedef struct {
    Set last;        /* the slot that was picked last */
    Set greedy_warp; /* the same, as long as a greedy policy would stay with it */
    Set yielding;    /* slots whose last instruction has asked to wait */
} SchedulerState;

typedef struct {
    Cycle next_issue;
    SchedulerState policy_state;
} Scheduler;

/* In the order in which a visit needs it, so that one touches few lines of the host's cache. */
typedef struct {
    _Alignas(64) Set awake; /* slots that wait for nothing but a unit and a scheduler */
    Cycle last_tick;
    Set ready; /* but not picked, in that cycle */
    int16_t index, first_scheduler, block_count;
    uint8_t *warp_slots;
    /* For each pool: when it has a free instance, and the slots whose next instruction can use it.
     */
    Cycle *group_free_at;
    Set *group_waiters;
    FastSm fast;
    TimingWheel wakeups;
    SchedulerState policy_state;      /* of all its schedulers together, if warps are partitioned */
    uint8_t blocks_by_age[MAX_WARPS]; /* block slots */
    CacheLine last_constant_line;     /* a copy of the line that it touched last */
    Scheduler *schedulers;
    BlockSlot *block_slots;
    Cache l1, constant_cache;
    Set resident, free_block_slots;
    Cycle next_start, busy_since;
    Cycle block_ends[MAX_WARPS]; /* of each block slot's state, once that is known */
} Sm;

enum { SM_GROUPS = MAX_SMS / 64 };

typedef struct {
    Cycle now; /* the first cycle that has not run */
    int64_t blocks_started, blocks_done;
    Cycle next_start;        /* when a waiting block may next find room */
    int64_t next_start_turn; /* of those that start_rate gives */
    int last_live_sm;        /* the SM that last showed that there is no deadlock */
    Counters counters;
    Set sms_with_room[SM_GROUPS]; /* SMs that have a free block slot */
    TimingWheel ticks[SM_GROUPS], departures[SM_GROUPS];
} ChipState;

/* A way from a scheduler to one kind of unit. The instances that one owner, a scheduler or the SM,
 * has of it form a pool. */
typedef struct {
    int pipe, first_group, is_per_scheduler, first_instance, count;
    bool cost_varies; /* in cost from one instruction to the next, though it makes no request */
    int64_t interval, latency; /* the second is never the shorter */
} DispatchPort;

/* The ports of a class, in order of preference. One with no unit gets a pool that is never held. */
typedef struct {
    int count;
    int64_t latency;
    DispatchPort items[MAX_PIPES];
} ClassPorts;

typedef struct {
    uint64_t pattern;
    StateSpace space;
    BankPasses passes;
} CachedPasses;

/* Pools are looked at in groups of this many, as vectors, and the first few with no loop. */
enum { GROUPS_PER_VECTOR = 4, MIN_PIPE_GROUPS = 12 };

/* Jia et al. 2018 measured these on Volta. */
enum { CONSTANT_LINE_BYTES = 64, CONSTANT_WAYS = 4 };

struct Sim {
    Grid grid;
    GpuConfig gpu;
    Device *device;
    Cycle start_clock; /* the device's clock in cycle 0 */
    Arena arena;

    int sm_groups;
    int block_slot_count, warp_slot_count, pipe_groups, instances; /* in each SM */
    int64_t blocks, max_instructions;
    size_t registers_offset, block_bytes;
    DispatchPort
        pipe_ports[MAX_PIPES + 1]; /* with no instance, if the kernel has no use for the unit */
    ClassPorts ports[CLASS_COUNT];
    Set served_slots[MAX_SCHEDULERS]; /* the slots that each scheduler may take */
    CacheShape l1, constant_cache;

    int shared_groups; /* the first so many belong to the whole SM */
    Set greedy_mask;   /* all slots if the policy is greedy */

    CachedPasses *cached_passes; /* for each access, those of its last pattern */
    FastPath fast;

    uint8_t *state;
    size_t state_bytes;
    ChipState *chip;
    Sm *sms;
    Scheduler *schedulers;
    Cycle *group_arrays;  /* each SM's `group_free_at`, and then its `wants` */
    Cycle *instance_free; /* used only by pools of several instances */
    BlockSlot *block_slots;
    uint8_t *block_data, *warp_slots, *warp_data;
    LineCounts *lines;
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
/* Among the slots of all SMs. */
INLINE size_t warp_slot_id(const Sim *sim, const Sm *sm, const WarpSlot *slot) {
    return (size_t)sm->index * sim->warp_slot_count + slot->number;
}
INLINE Set block_slot_warps(const Sim *sim, int block_slot) {
    return first_bits(sim->grid.block_warps) << block_slot * sim->grid.block_warps;
}
INLINE const Op *warp_slot_next_op(const Sim *sim, const WarpSlot *slot) {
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
    return sim->device->state->idle - sim->start_clock;
}
