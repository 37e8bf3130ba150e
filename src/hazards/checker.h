/* What the parts of the hazard checker share. */
#pragma once

#include "hazards/aggregates.h"
#include "hazards/hazards.h"
#include "hazards/path_search.h"
#include "hazards/roles.h"
#include "hazards/vector_clock.h"

/* What is ordered before the present of one thread, or of all in a block. The two that a fence has
 * released are what an atomic store would pass on: within the block, and to the whole GPU. */
enum { HAPPENS_BEFORE, RELEASED_TO_BLOCK, RELEASED_TO_GPU, CLOCK_KINDS };
typedef struct {
    VectorClock *clocks[CLOCK_KINDS];
} ThreadClocks;

/* What has been done to an undefined value, from the most harmless to the least. */
typedef enum __attribute__((packed)) {
    TAINT_PADDING, /* it is padding, or lies beside a bit-field, and has only been moved along */
    TAINT_READ,    /* it is as it was read, but for bits that were masked out */
    TAINT_COMPUTED /* arithmetic has used it */
} TaintKind;

/* The undefined bits of a value, and the read that they come from. */
typedef struct {
    uint64_t bits;    /* 0 for a value that is defined */
    uint64_t address; /* or the lane that a shuffle read */
    int pc;
    StateSpace space;
    TaintKind kind;
    bool is_partial; /* some bytes of the read were written */
} Taint;

INLINE Taint taint_worse(Taint a, Taint b) {
    return !a.bits || (b.bits && b.kind > a.kind) ? b : a;
}

/* For each byte of shared or local memory, whether it is defined. */
typedef struct {
    uint8_t *states;
    Taint *taints; /* made when the first undefined value is stored */
    int64_t size;
} Definedness;

/* An asynchronous copy that its thread has not waited for. */
typedef struct {
    uint32_t address, group;
    int pc;
    uint8_t lane, bytes;
} PendingCopy;

typedef struct {
    uint32_t lanes[MAX_LANES];
} LaneCounts;

typedef struct {
    LogicalTime last_sync; /* all that its lanes did before is known to them all */
    Set lanes_with_clocks; /* the lanes that have any knowledge of their own */
    ThreadClocks lanes[MAX_LANES];
    LIST(PendingCopy) copies;
    uint32_t groups[MAX_LANES]; /* that each lane has committed */

    Set arrived; /* at the block's barrier */
    bool only_arrives;
    int last_store[MAX_LANES], skipped[MAX_LANES]; /* instructions, each plus 1 */
    Set skipping;
    /* For each branch around a barrier and each lane: twice the times that the lane has run the
     * branch, plus 1 if it was taken the last time. */
    LIST(LaneCounts) branch_counts;

    int tainted; /* registers */
    Set *tainted_lanes;
    Taint **taints;
    Definedness local;
} WarpShadow;

typedef struct ShadowPage ShadowPage;

/* The clocks that atomic stores have left at addresses. */
typedef struct {
    Arena *arena;
    Names places;
    LIST(VectorClock *) clocks;
} ReleaseClocks;

typedef struct {
    int64_t index; /* or -1 while it is free */
    LogicalTime now, last_sync;
    ThreadClocks common;
    WarpShadow *warps;
    ReleaseClocks release_clocks;
    struct {
        ThreadClocks arrived_clocks;
        bool is_open;
    } barriers[MAX_BARRIERS];
    int barrier_pc; /* the instruction of the first arrival at the block's barrier, or -1 */
    ThreadId first_arriver;
    ShadowPage *shadow;
    Set written_segments; /* of shared memory, since the block's last barrier */
    Definedness shared;
} BlockShadow;

typedef struct {
    const Warp *warp;
    uint64_t lowest;
    int pc, pattern;
} DeferredRead;

typedef struct {
    const BlockShadow *block;
    LIST(DeferredRead) reads;
    LIST(Access) patterns;
    int *latest;  /* for each instruction, a guess at which of those is its own */
    Set segments; /* that the reads touch */
    int segment_shift;
} DeferredReads;

/* The array that an access's address was derived from. */
typedef struct {
    StateSpace space;
    uint64_t begin, size;
    uint64_t pointer; /* that the derivation starts with */
    /* A pointer such as `p - offset` may lie in any array. It belongs to this one if it is the
     * array's start, or once an access through it lands in the array. */
    bool is_confirmed;
} ArrayExtent;

typedef enum { PLAIN_READ, PLAIN_WRITE, ATOMIC_READ, ATOMIC_WRITE, ACCESS_KINDS } AccessKind;

/* One of the two accesses of a race. */
typedef struct {
    ThreadId thread;
    int pc;
    AccessKind kind;
} RaceAccess;

typedef enum { RACE_UNORDERED, RACE_PENDING_COPY, RACE_LOST_UPDATE, RACE_NARROW_SCOPE } RaceCause;

typedef struct {
    RaceAccess earlier, later;
    RaceCause cause;
    int distance;         /* 1 within a warp, 2 within a block, or 3; 0 if this is no race */
    bool has_two_writers; /* in any instance of it */
} Race;

/* A finding while the run lasts. What happens later may still explain it, or explain it away. */
typedef struct {
    Finding finding;
    Race race;
    const ArrayExtent *extent; /* that a stray access has left */
} PendingFinding;

typedef struct {
    Arena *arena, *results;
    const Launch *launch;
    const Kernel *kernel;
    Memory *memory;
    LIST(PendingFinding) pending_findings;
    int64_t found_counts[HAZARD_KINDS + 1];
    PendingFinding unlisted; /* takes the place of those past the limit of their kind */
    Names reported;          /* the index of each suspicion, by its kind and lines */
    VectorClockPool clocks;
    ReleaseClocks release_clocks;
    LIST(BlockShadow *) blocks;
    Names pages;
    LIST(ShadowPage *) page_list;
    struct {
        uint64_t number;
        ShadowPage *page;
    } recent_pages[256];
    int thread_bits, pc_bits;
    bool **lies_after;     /* for a barrier, which instructions only follow it */
    ArrayExtent **extents; /* for each instruction, or null */
    const SyncRole *roles; /* for each instruction */
    bool *is_update;       /* for each instruction: a store that was seen to follow its own read */
    bool checks_atomics;   /* against each other, as some have a role or the scope of a block */
    bool spins_in_shared;
    bool may_swap_bytes;              /* the kernel has a CAS, and accesses narrower than a word */
    Aggregate *aggregates;            /* for each load, once it has met an undefined byte */
    const SymbolicAddress *addresses; /* null until an aggregate needs them */
    PathSearch search;
    int *branch_numbers;        /* for each instruction; see meetings.c */
    LIST(int) barrier_branches; /* the branches that have a barrier on one side */
    bool *is_stored_to;         /* by the index of each allocation: the launch may write it */
    DeferredReads deferred;
    Observer observer;

    /* The step at hand. */
    const Warp *warp;
    const Op *op;
    int pc;
    BlockShadow *block;
    WarpShadow *warp_shadow;
    uint64_t swapped[MAX_LANES]; /* the bits that a CAS would change */
    bool may_store_taints;
    Taint in_transit[MAX_LANES][2]; /* the 16 bytes that each lane copies, if that holds */
    bool has_defined_piece;         /* of the matrix that is being loaded */
} Checker;

INLINE ThreadId checker_thread(const Checker *checker, int lane) {
    return (ThreadId)checker->block->index << SCOPE_BLOCK |
           (ThreadId)checker->warp->index << SCOPE_WARP | (ThreadId)lane;
}

/* Makes it the warp of the step at hand. */
void checker_select_warp(Checker *checker, const Warp *warp);

/* findings.c */
/* Counts a hazard of the step at hand. Returns it if it is the first for these lines, and so needs
 * its message; otherwise null. */
Finding *findings_add(Checker *checker, HazardKind kind, int pc, int other_pc);
/* The same, but it returns the suspicion every time. */
PendingFinding *findings_count(Checker *checker, HazardKind kind, int pc, int other_pc);
/* Those of the suspicions that stand at the end of the run. */
void findings_conclude(Checker *checker, Findings *findings);
void findings_describe(Checker *checker, Finding *finding, const char *format, ...) PRINTF(3);
/* A number that all instructions of one line share. A library's code that no line of the user's
 * calls counts as one line. */
enum { LIBRARY_LINE = 0 };
int findings_line_key(const Checker *checker, int pc);
Phrase findings_line_text(const Checker *checker, int pc);
Phrase findings_thread_text(const Checker *checker, ThreadId thread);
Phrase findings_element_text(const Checker *checker, int pc, StateSpace space, uint64_t address);

/* cures.c */
void cures_describe_race(Checker *checker, PendingFinding *pending_finding);
/* Adds the repair to a message that says what happened. */
void cures_complete_uninitialized(Checker *checker, Finding *finding);

/* order.c */
void order_step(Checker *checker, Set enabled);
void order_barrier(Checker *checker, const BarrierEvent *event, bool is_for_block);
/* Around an access that is atomic, or is to an mbarrier. */
void order_acquire(Checker *checker, const Access *access, int lane);
void order_release(Checker *checker, const Access *access, int lane);
void order_end_block(Checker *checker, BlockShadow *block);

/* Whether what a thread did at that time is ordered before a lane of the step at hand. */
INLINE bool order_happens_before(const Checker *checker, int lane, ThreadId thread,
                                 LogicalTime time) {
    ThreadId apart = thread ^ checker_thread(checker, lane);
    const BlockShadow *block = checker->block;
    if (apart == 0 || (apart >> SCOPE_BLOCK == 0 && time < block->last_sync) ||
        (apart >> SCOPE_WARP == 0 && time < checker->warp_shadow->last_sync))
        return true;
    const VectorClock *own = checker->warp_shadow->lanes[lane].clocks[HAPPENS_BEFORE],
                      *common = block->common.clocks[HAPPENS_BEFORE];
    return (own && time < vector_clock_get(&checker->clocks, own, thread)) ||
           (common && time < vector_clock_get(&checker->clocks, common, thread));
}

/* shadow.c */
ShadowPage *shadow_new_shared(Checker *checker);

/* deferral.c */
void deferred_reads_start(Checker *checker);
/* Takes note of any access to shared memory. True if it needs no check now. */
bool deferred_reads_add(Checker *checker, const Access *access, bool is_plain_read);
void deferred_reads_check(Checker *checker);
void deferred_reads_pass_barrier(Checker *checker);

/* races.c */
void races_start(Checker *checker);
/* Before an atomic, whose result may then replace its operands. */
void races_step(Checker *checker);
void races_check_access(Checker *checker, const Access *access);
/* One that is neither an atomic nor a copy. */
void races_check_plain_access(Checker *checker, const Access *access);
/* Of the lanes' copies, all but those of the newest so many groups; with -1, all. */
void races_complete_copies(Checker *checker, Set lanes, int newest);

/* taints.c */
Set taints_in_lanes(const WarpShadow *warp_shadow, const Operand *operand);
Taint taint_of(const WarpShadow *warp_shadow, const Operand *operand, int lane);
/* That of a matrix whose registers are all tainted in all lanes; or else none. */
Taint taint_of_fragment(const WarpShadow *warp_shadow, const Operand *registers, int count);
void taint_set(Checker *checker, const Operand *result, int lane, Taint taint);
void taints_clear(const Checker *checker, WarpShadow *warp_shadow, Set lanes);
/* Reports a value that is tainted. `how` continues "thread 3 of block 0 ...". */
void taint_use(Checker *checker, Taint taint, int lane, const char *how);
void taints_follow(Checker *checker, Set enabled);

/* definedness.c */
void definedness_reset(Checker *checker, BlockShadow *block);
/* Before each step that is no arithmetic, branch, ld, st or atomic. */
void definedness_step(Checker *checker, Set enabled);
void definedness_access(Checker *checker, const Access *access, Allocation *allocation);

/* meetings.c */
void barrier_misuse_check_mask(Checker *checker, Set enabled);
void barrier_misuse_note_event(Checker *checker, const BarrierEvent *event);
void barrier_misuse_note_store(Checker *checker, Set lanes);
/* Before a branch or a barrier that has a guard. */
void barrier_misuse_note_branch(Checker *checker);

/* extents.c */
ArrayExtent **bounds_find_extents(Checker *checker);
/* Marks the allocations that the launch may store to. False if it cannot tell. */
bool bounds_find_stored_arrays(const Checker *checker);
void bounds_check_access(Checker *checker, const Access *access);
