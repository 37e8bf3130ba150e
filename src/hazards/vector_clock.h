/* Vector clocks over millions of threads. See clocks.c. */
#pragma once

#include "base/arena.h"
#include "base/bits.h"

/* A thread is its block, warp and lane in one number. */
typedef uint64_t ThreadId;
/* Each block has a time of its own, which goes up whenever its threads synchronize. */
typedef uint64_t LogicalTime;

/* How many low bits of a Thread tell apart the threads of each. */
typedef enum { SCOPE_THREAD = 0, SCOPE_WARP = 6, SCOPE_BLOCK = 12 } ThreadScope;

/* Null knows of nothing. */
typedef struct VectorClock VectorClock;

typedef struct {
    Arena *arena;
    VectorClock *spare;
    int bits; /* of a Thread, rounded up */
} VectorClockPool;

VectorClockPool vector_clock_pool_new(Arena *arena, int thread_bits);
/* All that the thread did before this time is known. */
LogicalTime vector_clock_get(const VectorClockPool *clocks, const VectorClock *clock,
                             ThreadId thread);
/* These change only the one reference that they are given. */
void vector_clock_raise(VectorClockPool *clocks, VectorClock **clock, ThreadId thread,
                        ThreadScope scope, LogicalTime bound);
void vector_clock_merge(VectorClockPool *clocks, VectorClock **clock, VectorClock *other);
void vector_clock_clear(VectorClockPool *clocks, VectorClock **clock);
