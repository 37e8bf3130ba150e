/* The state of a running launch: a grid, its blocks, and their warps. An engine provides the memory
 * for these, and decides which warp takes a step when. What a step does is in execute_inline.h, and
 * is the same for every engine. */
#pragma once

#include "base/bytes.h"
#include "gpu/ownership.h"
#include "simt/launch.h"
#include "simt/lower/lower.h"
#include "simt/observer.h"
#include "simt/outcome.h"

/* Says that a warp's address register has a pattern, and will still have it at the next load that
 * uses the register. memory/patterns.h explains it. */
typedef struct {
    const Warp *warp;
    uint64_t pattern; /* its number */
} PatternMatch;
enum { PATTERN_MATCHES = 4 };

/* The part of a grid that changes while it runs. */
typedef struct {
    Outcome outcome;
    Fault fault;
    Cycle now; /* the engine's cycle, for %clock and for events */
    /* Counts the changes to memory, and to anything else that a loop can wait for. */
    int64_t progress_events;
    int64_t divergent_branches;
    bool has_endless_delay; /* a loop waits for a clock that never comes, so no warp sleeps */
    PatternMatch matches[PATTERN_MATCHES];
    /* The bytes that printf has written, and the bytes that did not fit in its buffer. */
    int64_t printed, unprinted;
    /* The pc at which the run was stopped, and the message that says why. */
    int stopped_at;
    Phrase message;
} GridState;

typedef struct AddressPattern AddressPattern;

typedef struct {
    const Launch *launch;
    LoweredCode code;
    Memory *memory;
    Observer *observers;
    OwnershipWorker *owner; /* null unless other host threads run blocks on the same memory */
    struct ReductionLog *reductions; /* where they go if there are such threads, or null */
    /* Every reduction counts as a change of memory, since a logged one cannot tell. */
    bool reductions_progress;
    /* `slices` is the number of 32-lane slices in a warp: 1, or 2 for a wider warp. */
    int warp_size, slices, block_warps, barriers;
    bool independent; /* the GPU has independent thread scheduling */
    /* Plain loads need not fill in their Access, since no clock and no observer reads it. */
    bool skips_descriptions;
    int64_t shared_bytes, local_bytes; /* of one block, and of one thread */
    /* The bytes from one Warp of a block to the next, since an engine may embed Warp in a larger
     * struct. */
    size_t warp_stride;
    Bytes parameters; /* the kernel's arguments, or for SASS its constant banks */
    VectorRegister *constants, *thread_specials;
    /* For each instruction, the allocation that it last used. It is a guess that saves a search. */
    Allocation **last_allocation;
    AddressPattern *patterns; /* for each memory instruction, its last pattern */
    uint64_t patterns_seen;
    /* The printf buffer. A run only appends to it, so it stays valid when the run is rewound. */
    char *output;
    GridState state;
} Grid;

/* The text that a kernel has printed, which may hold any bytes. `lost` bytes did not fit in the
 * buffer. */
typedef struct {
    const char *text;
    int64_t bytes, lost;
} Printed;

INLINE Printed grid_printed(const Grid *grid) {
    return (Printed){
        .text = grid->output, .bytes = grid->state.printed, .lost = grid->state.unprinted};
}

/* One of a block's numbered barriers. It counts warps. */
typedef struct {
    Bitmask waiting;
    /* For bar.red: the threads whose predicate was true, and all the threads that arrived. */
    int32_t votes, voters;
    int32_t last_tally; /* `votes` and `voters` at the last release */
    int16_t arrived;    /* warps, including those of bar.arrive that did not wait */
    int16_t expected;   /* warps, or 0 for all that have not finished */
} Barrier;

typedef struct {
    Grid *grid;
    Warp *warps;
    VectorRegister *specials;
    uint8_t *shared;
    int64_t index;
    int sm;
    /* The warps that can run, and the warps at a barrier. All other warps have finished. */
    Bitmask running, waiting;
    Barrier barriers[MAX_BARRIERS];
} Block;

/* An entry of the SIMT stack: lanes that run together until they reach their reconvergence point.
 * `lanes` is the active mask. */
typedef struct {
    int32_t pc;
    uint32_t reconvergence_pc : 19;
    uint32_t calls : 13; /* the calls that must return before `reconvergence_pc` counts */
    Bitmask lanes;
} SimtEntry;

/* A warp's state for spin detection, which control/spin_detection.c explains. */
typedef struct {
    int64_t progress_events; /* GridState.progress_events at the last backward branch */
    /* The backward branches since that last change, and those since divergent lanes last yielded.
     */
    int64_t iterations, divergent_iterations;
    uint64_t saved_hash; /* of the warp's state, at the last iteration that was a power of two */
    /* Hashes of the addresses and values that this iteration and the one before it have polled. */
    uint64_t poll_hash, previous_poll_hash;
    Bitmask looped;       /* the lanes that have branched backwards since `saved_hash` */
    Bitmask stuck;        /* the lanes that have been seen to spin */
    Bitmask yielded;      /* the lanes that have had their turn */
    int32_t diverged_pc;  /* the branch at which the lanes last diverged */
    int32_t back_edge_pc; /* the backward branch of the loop that spins */
    uint16_t
        barriers_reached; /* a bit for each barrier that the warp has reached since `saved_hash` */
    uint16_t loop_barriers; /* a bit for each barrier in the loop that spins */
    bool spinning;          /* every lane that could run spins */
} SpinDetector;

/* The arrival of a warp at a barrier, gathered from its lanes as they come. */
typedef struct {
    uint8_t barrier;
    bool waits; /* false for bar.arrive, which goes on as soon as it is counted */
    int16_t expected, votes, voters;
} BarrierArrival;

/* The fields that every step needs come first, so that they share a cache line. */
struct Warp {
    SimtEntry top;   /* the running entry of the SIMT stack; `stack` has `depth` more */
    int32_t last_pc; /* of the instruction that it issued last */
    uint8_t depth;
    uint8_t index; /* within its block */
    bool blocked;  /* it waits at a barrier, and has no lane that could run */
    Grid *grid;
    Block *block;
    Bitmask all_lanes; /* the lanes that have a thread */
    RegisterFiles files[MAX_LANES / VREG_LANES];
    Bitmask at_barrier; /* the lanes that wait at a barrier */
    Bitmask at_sync;    /* the lanes that wait at a .sync instruction for its other members */
    Bitmask sync_done;  /* the lanes that have its result, and have only to issue it */
    BarrierArrival arrival;
    SimtEntry *stack;
    uint8_t *local; /* the local memory of each lane, one lane after the other */
    SpinDetector spin;
};

/* grid_plan makes a grid that is good enough to ask for the sizes below. The grid can run once
 * grid_bind has bound the launch's data to it. */
Grid grid_plan(Memory *memory, const LoweredCode *code, const Launch *launch);
void grid_bind(Grid *grid, Arena *arena);

/* The sizes of the memory that an engine provides: a block's data, a warp's registers, and the rest
 * of a warp's data, which is seldom touched. A block's data and a warp's registers must start on a
 * cache line. */
size_t block_data_bytes(const Grid *grid);
size_t warp_register_bytes(const Grid *grid);
size_t warp_data_bytes(const Grid *grid);

/* A block and its warps are attached to their memory once, and may then be started for one block of
 * the grid after another. */
void block_attach(Block *block, Grid *grid, Warp *warps, void *data);
void warp_attach(Warp *warp, Block *block, int index, void *registers, void *data);
void block_start(Block *block, int64_t index, int sm);
void warp_refresh_clock(Warp *warp) __attribute__((cold));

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
/* Returns the most entries that a SIMT stack can have. Each entry has fewer lanes than the
 * reconvergence entry below it, or is the other side of such an entry's branch. */
INLINE int simt_stack_capacity(const Grid *grid) {
    return 2 * grid->warp_size + 2;
}

INLINE uint64_t warp_read_lane(const Warp *warp, VregPair storage, int lane) {
    return vreg_read_lane(&warp->files[lane / VREG_LANES], storage, lane % VREG_LANES);
}
INLINE void warp_write_lane(const Warp *warp, VregPair storage, int lane, uint64_t value) {
    vreg_write_lane(&warp->files[lane / VREG_LANES], storage, lane % VREG_LANES, value);
}

/* Returns the lanes in which a predicate register is true. */
INLINE Bitmask warp_true_lanes(const Warp *warp, VregPair predicate, bool negated) {
    Bitmask lanes = 0;
    for (int slice = 0; slice < warp->grid->slices; slice++) {
        const VectorRegister *vreg = vreg_at(&warp->files[slice], predicate.low);
        uint32_t found = 0;
        INDEPENDENT_LANES for (int lane = 0; lane < VREG_LANES; lane++) found |=
            LANE_BIT[lane] & -(uint32_t)(vreg->lane[lane] != 0);
        lanes |= (Bitmask)found << VREG_LANES * slice;
    }
    return negated ? ~lanes : lanes;
}
/* Returns those of `lanes` in which the op's predicate is true. */
INLINE Bitmask warp_enabled_lanes(const Warp *warp, const LoweredOp *op, Bitmask lanes) {
    return op->predicated ? lanes & warp_true_lanes(warp, op->predicate, op->predicate_negated)
                          : lanes;
}
INLINE Bitmask warp_true_source(const Warp *warp, const LoweredOp *op, int source) {
    return warp_true_lanes(warp, op->sources[source],
                           op->instruction->sources.items[source].negated);
}
