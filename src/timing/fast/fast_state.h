/* The state of the fast path: one struct each for a run, an SM and a warp slot, which the general
 * state (timing/state.h) embeds as `fast`.
 *
 * The fast path gives the results of the general schedulers 2 to 5 times sooner. It applies where
 * an SM has four schedulers, each with its own warps and one issue a cycle, and where each
 * instruction of the kernel has at most one pipe that it can use. Every recent GPU is like that.
 * It states no timing rule itself, but calls the inline functions that the general path calls.
 *
 * The general code enters it through decode.h (setting up, and a warp's next instruction),
 * fast_scheduler.h (one cycle) and deferred.h (before anyone looks at a register). */
#pragma once

#include "simt/warp.h"
#include "timing/scheduler_state.h"

enum { FAST_SCHEDULERS = 4, MAX_CHAINS = 4 };

/* All that a scheduler knows of an instruction before it picks it: the number of its pipe group
 * times ISSUE_PATH_COUNT, plus its IssuePath (decode.h). */
typedef uint8_t IssueTag;

/* What each load of a chain costs. A chain is a series of loads from shared memory whose addresses
 * differ only by constants; issue_paths_inline.h explains it. */
typedef struct {
    uint16_t latency;
    uint8_t interval, passes, conflicts;
    Grouping grouping;
} ChainCost;

/* It is kept to 32 bytes, so that the scoreboard starts in the same line of the host's cache. */
typedef struct {
    ChainCost chains[MAX_CHAINS];
    int32_t deferred;    /* how many of the warp's last instructions have yet to be computed */
    uint8_t open_chains; /* a bit for each chain whose further loads may be deferred */
} FastWarp;

typedef struct {
    IssueTag issue_tags[MAX_WARPS]; /* of each slot's next instruction */
    Bitmask with_deferred_loads;    /* slots that may have a load yet to be computed */
    /* The four schedulers have no warp in common, so they share one state, in which each looks only
     * at its own slots. */
    SchedulerState policy_state;
} FastSm;

/* Issues of deferred instructions that LineCounts does not have yet. */
typedef struct {
    int64_t warps, threads;
} DeferredCounts;

typedef struct {
    bool is_enabled;
    bool has_deferred;         /* some warp may have instructions yet to be computed */
    bool overflows_host_cache; /* the resident warps do, by a rough guess, so prefetching pays */
    struct DecodedOp *ops;     /* by pc */
    DeferredCounts *deferred_counts; /* by pc, as the difference from the pc before (deferred.c) */
} FastPath;
