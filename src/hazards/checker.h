/* The state that the parts of the hazard checker share. checker.c hands them the events of a run.
 */
#pragma once

#include "base/int_map.h"
#include "gpu/written.h"
#include "hazards/aggregates.h"
#include "hazards/hazards.h"
#include "hazards/path_search.h"
#include "hazards/roles.h"
#include "hazards/vector_clock.h"

/* The vector clocks of one thread, or those that all threads of a block have in common. */
enum {
    HAPPENS_BEFORE,    /* all that is ordered before the thread's next access */
    RELEASED_TO_BLOCK, /* what its fences have released, and its atomic stores pass on to its block
                        */
    RELEASED_TO_GPU,   /* what they pass on to other blocks too */
    CLOCK_KINDS
};
typedef struct {
    VectorClock *clocks[CLOCK_KINDS];
} ThreadClocks;

/* What has been done to an undefined value, from the most harmless to the least. */
typedef enum __attribute__((packed)) {
    TAINT_UNSET, /* the value is from an unset register, and has only been moved among registers */
    TAINT_PADDING, /* the value is padding, or lies beside a bit-field, and has only been moved
                      along */
    TAINT_READ,    /* the value is as it was read, but for bits that were masked out */
    TAINT_COMPUTED /* arithmetic has used the value */
} TaintKind;

typedef enum __attribute__((packed)) { FROM_MEMORY, FROM_ABSENT_LANE, FROM_REGISTER } TaintOrigin;

/* The pc of an unset register's taint, until an instruction does more than copy the register. */
enum { NOT_YET_READ = -1 };

/* The undefined bits of a value, and the read that they come from. */
typedef struct {
    uint64_t bits;    /* 0 for a value that is defined */
    uint64_t address; /* that was read; for a shuffle, the lane that was read */
    int pc;
    StateSpace space;
    TaintOrigin origin;
    TaintKind kind;
    bool is_partial; /* some bytes of the read were written */
} Taint;

INLINE bool taint_is_worse(const Taint *taint, const Taint *other) {
    return taint->bits && (!other->bits || taint->kind > other->kind);
}

/* Whether two taints differ at most in the lower 32 bits of their addresses. */
INLINE bool taint_is_alike(const Taint *a, const Taint *b) {
    return a->bits == b->bits && a->address >> 32 == b->address >> 32 && a->pc == b->pc &&
           a->space == b->space && a->origin == b->origin && a->kind == b->kind &&
           a->is_partial == b->is_partial;
}

INLINE Taint taint_worse(Taint a, Taint b) {
    return taint_is_worse(&b, &a) ? b : a;
}

/* The taints of one register. Its tainted lanes are mostly alike, which means that their taints
 * differ only in the lower 32 bits of their addresses. One taint then stands for all. */
typedef struct {
    Bitmask lanes; /* that are tainted */
    bool are_alike;
    Taint common;
    Taint *own; /* for each lane, if they are not alike */
    uint32_t low_addresses[MAX_LANES];
} RegisterTaints;

/* For each byte of shared or local memory, whether it is defined. */
typedef struct {
    uint8_t *states;
    Taint *taints; /* for each byte; null until an undefined value is stored */
    int64_t size;
} Definedness;

/* A cp.async, and a cp.async.bulk into shared memory or out of it. */
typedef enum __attribute__((packed)) { COPY_SMALL, COPY_BULK_IN, COPY_BULK_OUT } CopyKind;

/* The asynchronous copies that some lanes have started together, and nobody has waited for. */
typedef struct {
    Bitmask lanes;
    Bitmask segments; /* of shared memory, in which the copies may still be under way */
    LogicalTime started;
    uint32_t bytes;   /* for each lane, in one page of shared memory */
    uint32_t commits; /* how many groups of copies the lanes have committed since */
    int32_t mbarrier; /* the address of the one at which the copies end */
    int pc;
    CopyKind kind;
    bool is_in_one_page; /* for all lanes */
    uint32_t addresses[MAX_LANES];
} PendingCopy;

typedef struct {
    uint32_t lanes[MAX_LANES];
} LaneCounts;

/* All that some lanes of a warp have done before a time. */
typedef struct {
    Bitmask lanes;
    LogicalTime time;
} LanesPast;

/* What the checker keeps for one warp. */
typedef struct {
    /* For order.c. */
    /* For each warp of the block, this one too: its accesses before this time are ordered for all
     * lanes of this warp. */
    LogicalTime synced[MAX_WARPS];
    Bitmask lanes_with_clocks; /* the lanes whose entries in `lanes` are not empty */
    ThreadClocks lanes[MAX_LANES];
    /* Order within the warp that its clocks do not hold. For each of `lanes_that_met`, `met` is
     * ordered before the lane. Each lane of `fenced` has released its own past. */
    Bitmask lanes_that_met;
    LanesPast met[MAX_LANES];
    LanesPast fenced[CLOCK_KINDS];
    bool only_arrives; /* its latest barrier instruction does not wait */

    /* For pending_copies.c. */
    LIST(PendingCopy) copies;

    /* For barrier_misuse.c. */
    Bitmask arrived;           /* the lanes that wait at the block's barrier */
    Bitmask skipping;          /* the lanes that have been missing from a barrier */
    int skipped[MAX_LANES];    /* the pc of the barrier that each lane missed, plus 1 */
    int last_store[MAX_LANES]; /* the pc of each lane's latest store, plus 1 */
    /* For each branch around a barrier and each lane: twice the times that the lane has run the
     * branch, plus 1 if it was taken the last time. */
    LIST(LaneCounts) branch_counts;

    /* For taints.c and definedness.c. */
    bool is_new;                /* its unset registers have yet to be tainted */
    int tainted_steps;          /* since the taints of dead registers were last dropped */
    int tainted;                /* how many registers have a tainted lane */
    RegisterTaints *taints;     /* for each register */
    Bitmask *tainted_registers; /* a bit for each register */
    Definedness local;          /* the local memory of all lanes, one after another */
} WarpShadow;

typedef struct ShadowPage ShadowPage;
typedef struct TaintRuns TaintRuns;

/* The vector clocks that atomic stores have released at their addresses. */
typedef struct {
    IntMap clocks;            /* by address */
    uint64_t lowest, highest; /* of the addresses */
} ReleaseClocks;

/* What the checker keeps for one resident block. */
typedef struct {
    int64_t index; /* in the grid, or -1 while no block uses this state */
    LogicalTime now;
    /* No clock of its threads has a later entry: for any thread, and for a thread of the block. */
    LogicalTime latest_acquired, latest_acquired_within;
    LogicalTime
        last_sync;       /* of the whole block, whose earlier accesses are ordered for all of it */
    ThreadClocks common; /* what all its threads knew at that barrier */
    WarpShadow *warps;
    ReleaseClocks release_clocks; /* those that only this block can acquire */
    struct {
        ThreadClocks arrived_clocks; /* of the threads that have come to this named barrier */
        bool is_open;                /* it is letting its warps go */
    } barriers[MAX_BARRIERS];
    int barrier_pc;         /* at which the first thread waits for the whole block, or -1 */
    ThreadId first_arriver; /* the thread that came there first */
    ShadowPage *shadow;     /* of its shared memory */
    Bitmask
        written_segments; /* of its shared memory, since its last barrier; see deferred_reads.c */
    Definedness shared;
    Bitmask defined_segments;  /* of its shared memory, which have no undefined byte */
    Bitmask examined_segments; /* which have been searched for one since the last store */
} BlockShadow;

typedef struct {
    const Warp *warp;
    uint64_t lowest;
    LogicalTime time;
    int pc, pattern;
} DeferredRead;

typedef struct {
    const BlockShadow *block;
    LIST(DeferredRead) reads;
    LIST(Access) patterns;
    int *latest;      /* for each instruction, the index of the pattern that it last had */
    Bitmask segments; /* of shared memory that the reads touch */
} DeferredReads;

/* The array that an access's address was derived from. */
typedef struct {
    StateSpace space;
    uint64_t begin, size;
    uint64_t pointer; /* the argument or the variable's address that the derivation starts with */
    /* A pointer such as `p - offset` may lie in any array. It belongs to this array if it is the
     * array's start, or once an access through it lands in the array. */
    bool is_confirmed;
} ArrayExtent;

/* What the code shows of variables that have no first value. */
typedef struct {
    LIST(int) registers;   /* that the user's code may read before it writes them */
    bool are_read_at_once; /* in the arithmetic that the kernel starts with */
    int folded_pc; /* an instruction that has a NaN in the place of such a variable, or -1 */
} UnsetVariables;

typedef enum { PLAIN_READ, PLAIN_WRITE, ATOMIC_READ, ATOMIC_WRITE, ACCESS_KINDS } AccessKind;

/* The kinds of access that can race with one of this kind. */
INLINE Bitmask access_kind_conflicts(AccessKind kind) {
    static const Bitmask conflicts[ACCESS_KINDS] = {
        [PLAIN_READ] = 1 << PLAIN_WRITE | 1 << ATOMIC_WRITE,
        [PLAIN_WRITE] = (1 << ACCESS_KINDS) - 1,
        [ATOMIC_READ] = 1 << PLAIN_WRITE,
        [ATOMIC_WRITE] = 1 << PLAIN_READ | 1 << PLAIN_WRITE};
    return conflicts[kind];
}

/* One of the two accesses of a race. */
typedef struct {
    ThreadId thread;
    int pc;
    AccessKind kind;
    const char *variables; /* of the thread at that moment, or null */
} RaceAccess;

typedef enum {
    RACE_UNORDERED,
    RACE_PENDING_COPY,
    RACE_LOST_UPDATE,
    RACE_NARROW_SCOPE,
    RACE_UNSAFE_LOCK
} RaceCause;

typedef struct {
    RaceAccess earlier, later;
    RaceCause cause;
    int distance;            /* 1 in one warp, 2 in one block, 3 between blocks; 0 for no race */
    bool has_two_writers;    /* in some instance of the race, both accesses were stores */
    int64_t accesses_before; /* the checker's `accesses` when it saw the race */
} Race;

/* A thread that has gone round a barrier, and the branch or the store that shows it. */
typedef struct {
    bool has_happened;
    ThreadId thread;
    int pc;
    int64_t accesses_before;
    const char *variables; /* of the thread at that instruction, or null */
} SkippedBarrier;

/* A finding while the run lasts. What happens later may still explain it, or explain it away. */
typedef struct {
    Finding finding;
    Race race;
    SkippedBarrier skip;
    const ArrayExtent *extent; /* the array that an access has run out of, or null */
} PendingFinding;

/* An atomic load of one address by some lanes of a warp. */
typedef struct {
    uint64_t first_thread, address, lanes, time, pc;
} Poll;

typedef struct {
    Arena *arena;   /* which is freed after the run */
    Arena *results; /* for the findings */
    const Launch *launch;
    const Kernel *kernel;
    Memory *memory;
    LIST(PendingFinding) pending_findings;
    int64_t found_counts[HAZARD_KINDS + 1];
    PendingFinding unlisted; /* takes the instances past the limit of findings of their kind */
    Names reported;          /* the index of each pending finding, by its kind and lines */
    VectorClockPool clocks;
    ReleaseClocks release_clocks;
    LIST(BlockShadow *) blocks;
    IntMap pages;             /* of global shadow memory, by number */
    int segment_shift;        /* a segment of shared memory has 1 << segment_shift bytes */
    int thread_bits, pc_bits; /* in an Epoch */
    bool **lies_after;        /* for each barrier, once asked: which instructions only follow it */
    ArrayExtent **extents;    /* for each instruction, or null */
    const SyncRole *roles;    /* for each instruction */
    bool *is_update;       /* for each instruction: a store that was seen to follow its own read */
    bool has_weak_atomics; /* some store is a volatile update, or has only a block's scope */
    bool trusts_shared;    /* only a library's own code reaches shared memory */
    bool spins_in_shared;  /* the kernel waits on a volatile flag in shared memory */
    bool may_swap_bytes;   /* the kernel has a CAS, and accesses narrower than a word */
    Aggregate *aggregates; /* for each access, once it has met an undefined byte */
    const SymbolicAddress *addresses; /* null until an aggregate needs them */
    UnsetVariables unset;
    TaintRuns *taint_runs; /* null until a run of arithmetic meets a taint */
    int tainted_warps;     /* in all blocks */
    IntMap lock_takers;   /* by the address of a lock that has no atomic: its last taking's Epoch */
    bool has_bulk_copies; /* one that ends at an mbarrier has started */
    PathSearch search;
    int *branch_numbers;        /* for each instruction; see barrier_misuse.c */
    LIST(int) barrier_branches; /* the branches that have a barrier on one side */
    IntMap stored_to;           /* the allocations that the launch may write, by their index */
    AddressRange *quiet_ranges; /* for each instruction; see note_quiet_range */
    DeferredReads deferred;
    WrittenMarks written;  /* the bytes of global memory that the run has written */
    bool sees_part;        /* other checkers see the other blocks; see checker.c */
    bool needs_all_blocks; /* it has met something whose verdict may depend on other blocks */
    /* The run may leave out some order, has done so, and has then met a race; see order.c. */
    bool may_omit_releases, has_omitted_release, has_given_up;
    /* Whether other data could give a finding, as the run has read an undefined value or let a race
     * pass. */
    bool depends_on_data;
    Poll last_poll;           /* zeros if the last atomic was no poll */
    bool *holds_for_any_data; /* in the launch's Findings */
    int64_t accesses;         /* so far; only past_variables.c counts them */
    Observer observer;

    /* The current step. */
    const Warp *warp;
    const LoweredOp *op;
    int pc;
    BlockShadow *block;
    WarpShadow *warp_shadow;
    ThreadId first_thread;          /* of the warp */
    uint64_t swapped[MAX_LANES];    /* the bits that a CAS would change */
    bool may_store_taints;          /* from registers, or from `in_transit` */
    Taint in_transit[MAX_LANES][2]; /* of the 16 bytes that each lane copies */
    bool has_defined_piece;         /* some byte of the matrix that is being loaded is defined */
} Checker;

INLINE ThreadId checker_thread(const Checker *checker, int lane) {
    return checker->first_thread | (ThreadId)lane;
}

/* The thread of lane 0 in a warp of the current block. */
INLINE ThreadId checker_warp_thread(const Checker *checker, int warp) {
    return (ThreadId)checker->block->index << SCOPE_BLOCK | (ThreadId)warp << SCOPE_WARP;
}

/* Shared memory has 64 segments. Returns a bit for each that holds some of these bytes. */
INLINE Bitmask checker_segments(const Checker *checker, uint64_t first, uint64_t end) {
    int shift = checker->segment_shift;
    return first_bits((int)((end - 1) >> shift) + 1) & ~first_bits((int)(first >> shift));
}

/* Makes a warp the current one. */
void checker_select_warp(Checker *checker, const Warp *warp);
/* Tells the engine whether the checker must hear of arithmetic, as it must while there are taints.
 */
void checker_follow_arithmetic(Checker *checker, bool follows);
/* Stops checking a run that has left out some order, which it turns out to need. */
void checker_give_up(Checker *checker);
