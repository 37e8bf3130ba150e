/* A launch under way, with no clock in it: a grid of blocks of warps of lanes.
 * An engine provides the memory for these, and decides which warp takes a step when. What a step
 * does is in execute.h, and is the same for every engine. */
#pragma once

#include "base/bytes.h"
#include "gpu/ownership.h"
#include "simt/launch.h"
#include "simt/lower/lower.h"
#include "simt/observer.h"

typedef enum {
    OUTCOME_RUNNING,
    OUTCOME_FINISHED,
    OUTCOME_DEADLOCK,
    OUTCOME_FAULT,
    OUTCOME_LIMIT
} Outcome;
extern const char *const OUTCOME_NAMES[];

/* What ended a run as OUTCOME_FAULT. A real GPU has an error code for each. */
typedef enum {
    FAULT_ADDRESS,
    FAULT_MISALIGNED,
    FAULT_ASSERT,
    FAULT_TRAP,
    FAULT_STACK,
    FAULT_INSTRUCTION
} Fault;

/* The part of a grid that changes. */
typedef struct {
    Outcome outcome;
    Fault fault;
    Cycle now;       /* the engine's, for %clock and for events */
    int64_t changes; /* to memory, or to anything else that a loop can wait for */
    int64_t divergent_branches;
    int64_t printed, unprinted; /* bytes; the second are those past the limit */
    int stopped_at;
    Phrase message;
} GridState;

typedef struct AddressPattern AddressPattern;

typedef struct {
    const Launch *launch;
    LoweredCode code;
    Memory *memory;
    Observer *observers;
    OwnershipWorker *owner; /* if other threads run blocks on the same memory */
    int warp_size, slices, block_warps, barriers;
    bool independent;                  /* how lanes diverge */
    bool skips_descriptions;           /* of plain loads, as no clock and no observer wants them */
    int64_t shared_bytes, local_bytes; /* of a block, and of a thread */
    size_t warp_stride;                /* the engine's, from one warp of a block to the next */
    Bytes parameters;                  /* for machine code, the constant banks */
    VectorRegister *constants, *thread_specials;
    Allocation **last_allocation; /* for each instruction, the one that it last reached: a guess */
    AddressPattern *patterns;     /* for each access, its last */
    uint64_t patterns_seen;
    char *output; /* of printf. A run only adds to it, so going back leaves it good. */
    GridState state;
} Grid;

/* What a kernel has printed, which may hold any bytes. */
typedef struct {
    const char *text;
    int64_t bytes, lost;
} Printed;

INLINE Printed grid_printed(const Grid *grid) {
    return (Printed){grid->output, grid->state.printed, grid->state.unprinted};
}

/* One of a block's named barriers. It counts warps. */
typedef struct {
    Set waiting;
    int32_t votes, voters; /* for bar.red */
    int32_t last_tally;    /* of those two */
    int16_t arrived;       /* with the warps that did not stay */
    int16_t expected;      /* or 0 for all that have not finished */
} Barrier;

typedef struct {
    Grid *grid;
    Warp *warps;
    VectorRegister *specials;
    uint8_t *shared;
    int64_t index;
    int sm;
    Set running, waiting; /* warps; the rest have finished */
    Barrier barriers[MAX_BARRIERS];
} Block;

/* Lanes of a warp that run together, up to the place where they wait for others. */
typedef struct {
    int32_t pc;
    uint32_t reconvergence_pc : 19;
    uint32_t calls : 13; /* that must return before `rejoin` counts */
    Set lanes;
} SimtEntry;

/* What shows that a warp goes round a loop to no effect; loops.c explains it. */
typedef struct {
    int64_t changes, iterations, divergent_iterations;
    uint64_t saved_hash, poll_hash, previous_poll_hash;
    Set looped, stuck, yielded;
    int32_t diverged_pc;    /* the branch at which its lanes last disagreed */
    int32_t back_edge_pc;   /* the branch at which it was last seen to repeat itself */
    uint16_t barriers;      /* that it came to since the hash */
    uint16_t loop_barriers; /* the barriers that the loop holds */
    bool spinning;
} SpinDetector;

/* What the lanes of a warp that have come to a barrier bring with them. */
typedef struct {
    uint8_t barrier;
    bool stays; /* or goes on as soon as it is counted */
    int16_t expected, votes, voters;
} BarrierArrival;

/* What every step needs comes first. */
struct Warp {
    SimtEntry top; /* the one that runs; `depth` more are on the stack */
    int32_t last_pc;
    uint8_t depth;
    uint8_t index; /* in its block */
    bool blocked;  /* at a barrier, with no lane that could run */
    Grid *grid;
    Block *block;
    Set all_lanes;
    RegisterFiles files[MAX_LANES / VREG_LANES];
    Set at_barrier;
    Set at_sync;   /* stand before a .sync instruction, and wait for its other members */
    Set sync_done; /* have their result of it, and have only to issue it */
    BarrierArrival arrival;
    SimtEntry *stack;
    uint8_t *local;
    SpinDetector loop;
};

/* Enough to ask for the sizes below. It can run once the launch's data is bound. */
Grid grid_plan(Memory *memory, const LoweredCode *code, const Launch *launch);
void grid_bind(Grid *grid, Arena *arena);

/* What an engine provides: a block's data, a warp's registers, and the rest of a warp's data, which
 * is seldom touched. The first two start on a cache line. */
size_t block_data_bytes(const Grid *grid);
size_t warp_register_bytes(const Grid *grid);
size_t warp_data_bytes(const Grid *grid);

/* Once for each piece of memory, which may then serve one block after another. */
void block_attach(Block *block, Grid *grid, Warp *warps, void *data);
void warp_attach(Warp *warp, Block *block, int index, void *registers, void *data);
void block_start(Block *block, int64_t index, int sm);
void warp_refresh_clock(Warp *warp) __attribute__((cold));

/* Ends the run, and starts its message with the thread and the line. */
void warp_stop(const Warp *warp, Outcome outcome, int lane, int pc, const char *format, ...)
    PRINTF(5) __attribute__((cold));
/* The same for a fault of the warp's next instruction. */
void warp_fault(const Warp *warp, Fault fault, int lane, const char *format, ...) PRINTF(4)
    __attribute__((cold));
void warp_stop_at_limit(const Warp *warp) __attribute__((cold));

INLINE Warp *block_warp(const Block *block, int index) {
    return (Warp *)((uint8_t *)block->warps + index * block->grid->warp_stride);
}
INLINE bool warp_has_instructions(const Warp *warp) {
    return warp->top.pc < warp->grid->code.length;
}
INLINE bool block_has_finished(const Block *block) {
    return !(block->running | block->waiting);
}
INLINE int64_t warp_thread_index(const Warp *warp, int lane) {
    return (int64_t)warp->index * warp->grid->warp_size + lane;
}
/* Each path on a stack has fewer lanes than the join below it, or is the other side of one. */
INLINE int simt_stack_capacity(const Grid *grid) {
    return 2 * grid->warp_size + 2;
}

INLINE uint64_t warp_read_lane(const Warp *warp, VregPair storage, int lane) {
    return vreg_read_lane(&warp->files[lane / VREG_LANES], storage, lane % VREG_LANES);
}
INLINE void warp_write_lane(const Warp *warp, VregPair storage, int lane, uint64_t value) {
    vreg_write_lane(&warp->files[lane / VREG_LANES], storage, lane % VREG_LANES, value);
}

/* The lanes in which a predicate is true. */
INLINE Set warp_true_lanes(const Warp *warp, VregPair predicate, bool negated) {
    Set lanes = 0;
    for (int slice = 0; slice < warp->grid->slices; slice++) {
        const VectorRegister *vreg = vreg_at(&warp->files[slice], predicate.low);
        uint32_t found = 0;
        for (int lane = 0; lane < VREG_LANES; lane++)
            found |= LANE_BIT[lane] & -(uint32_t)(vreg->lane[lane] != 0);
        lanes |= (Set)found << VREG_LANES * slice;
    }
    return negated ? ~lanes : lanes;
}
/* Those of `lanes` whose guard is true. */
INLINE Set warp_enabled_lanes(const Warp *warp, const Op *op, Set lanes) {
    return op->predicated ? lanes & warp_true_lanes(warp, op->predicate, op->predicate_negated)
                          : lanes;
}
INLINE Set warp_true_source(const Warp *warp, const Op *op, int source) {
    return warp_true_lanes(warp, op->sources[source],
                           op->instruction->sources.items[source].negated);
}
