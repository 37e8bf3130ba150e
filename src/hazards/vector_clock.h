/* Vector clocks over millions of threads. vector_clock.c explains how they stay small. */
#pragma once

#include "base/arena.h"
#include "base/bits.h"

/* A thread is its block, warp and lane in one number. */
typedef uint64_t ThreadId;
/* Each block has a time of its own, which goes up whenever its threads synchronize. */
typedef uint64_t LogicalTime;

/* How many low bits of a ThreadId tell apart the threads within one thread, warp or block. */
typedef enum { SCOPE_THREAD = 0, SCOPE_WARP = 6, SCOPE_BLOCK = 12 } ThreadScope;

/* The index of a thread's warp in its block. */
INLINE int thread_warp(ThreadId thread) {
    return (int)((thread & first_bits(SCOPE_BLOCK)) >> SCOPE_WARP);
}

INLINE int thread_lane(ThreadId thread) {
    return (int)(thread & first_bits(SCOPE_WARP));
}

/* A null clock has no entries. */
typedef struct VectorClock VectorClock;

typedef struct {
    Arena *arena;
    VectorClock *spare; /* a list of free nodes */
    uint64_t serials;   /* how many nodes have been made */
    int bits;           /* of a ThreadId, rounded up to whole levels of the tree */
} VectorClockPool;

VectorClockPool vector_clock_pool_new(Arena *arena, int thread_bits);
/* The clock's entry for a thread, or for its whole warp or block: all that those threads did before
 * this time is ordered. */
LogicalTime vector_clock_get(const VectorClockPool *clocks, const VectorClock *clock,
                             ThreadId thread, ThreadScope scope);
/* The latest time in any entry. */
LogicalTime vector_clock_highest(const VectorClock *clock);
/* The latest time in the entries of a block's threads. */
LogicalTime vector_clock_highest_in_block(const VectorClockPool *clocks, const VectorClock *clock,
                                          ThreadId thread);
/* Clocks share their nodes, so the remaining functions replace *clock and change no other clock.
 */
void vector_clock_raise_block(VectorClockPool *clocks, VectorClock **clock, ThreadId thread,
                              LogicalTime bound);
/* `warp` is the thread of lane 0. With all 64 lanes, the entry is one for the whole warp. */
void vector_clock_raise_lanes(VectorClockPool *clocks, VectorClock **clock, ThreadId warp,
                              Bitmask lanes, LogicalTime bound);
void vector_clock_merge(VectorClockPool *clocks, VectorClock **clock, VectorClock *other);
/* The same for a clock that has so many holders. The caller copies the result to the others. */
void vector_clock_merge_shared(VectorClockPool *clocks, VectorClock **clock, VectorClock *other,
                               int holders);
void vector_clock_clear(VectorClockPool *clocks, VectorClock **clock);
