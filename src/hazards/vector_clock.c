/* A plain vector clock has an entry for every thread, and is copied at each release. With a lock
 * that a million threads take in turn, that would take forever.
 *
 * Ours is a tree over the bits of a ThreadId. A node's bound holds for all threads under it, so one
 * node can stand for a whole block that has passed a barrier. Nodes never change, and are shared
 * and counted: a copy is a pointer, and a merge goes only where two trees differ.
 *
 * Say block 7 takes a lock that blocks 0 to 6 have held. It gets the lock's tree as it is. When it
 * lets go, it makes new nodes only on the way down to its own entry, and the rest stay shared. */
#include "hazards/vector_clock.h"

#include <string.h>

enum { STEP_BITS = 3, BRANCHES = 1 << STEP_BITS };

struct VectorClock {
    int64_t references;
    LogicalTime bound;
    VectorClock *below[BRANCHES]; /* below[0] also links the spare nodes */
};

VectorClockPool vector_clock_pool_new(Arena *arena, int thread_bits) {
    return (VectorClockPool){arena, NULL, (int)round_up(thread_bits, STEP_BITS)};
}

static VectorClock *keep(VectorClock *clock) {
    if (clock)
        clock->references++;
    return clock;
}

static void drop(VectorClockPool *clocks, VectorClock *clock) {
    if (!clock || --clock->references > 0)
        return;
    for (int i = 0; i < BRANCHES; i++)
        drop(clocks, clock->below[i]);
    clock->below[0] = clocks->spare;
    clocks->spare = clock;
}

/* Makes a copy of a node, which takes over its references. */
static VectorClock *node_like(VectorClockPool *clocks, const VectorClock *model) {
    VectorClock *node = clocks->spare ? clocks->spare : NEW(clocks->arena, VectorClock, 1);
    clocks->spare = node->below[0];
    *node = *model;
    node->references = 1;
    return node;
}

static VectorClock *merged(VectorClockPool *clocks, VectorClock *a, VectorClock *b) {
    if (!a || !b || a == b)
        return keep(a ? a : b);
    VectorClock both = {.bound = MAX(a->bound, b->bound)};
    for (int i = 0; i < BRANCHES; i++)
        both.below[i] =
            a->below[i] || b->below[i] ? merged(clocks, a->below[i], b->below[i]) : NULL;
    for (VectorClock *same = b; same; same = same == b ? a : NULL) {
        if (same->bound != both.bound ||
            memcmp((void *)same->below, (void *)both.below, sizeof both.below) != 0)
            continue;
        for (int i = 0; i < BRANCHES; i++)
            drop(clocks, both.below[i]);
        return keep(same);
    }
    return node_like(clocks, &both);
}

LogicalTime vector_clock_get(const VectorClockPool *clocks, const VectorClock *clock,
                             ThreadId thread) {
    LogicalTime bound = 0;
    for (int bits = clocks->bits; clock; bits -= STEP_BITS) {
        bound = MAX(bound, clock->bound);
        clock = bits ? clock->below[thread >> (bits - STEP_BITS) & (BRANCHES - 1)] : NULL;
    }
    return bound;
}

void vector_clock_merge(VectorClockPool *clocks, VectorClock **clock, VectorClock *other) {
    if (!other || other == *clock)
        return;
    VectorClock *old = *clock;
    *clock = merged(clocks, old, other);
    drop(clocks, old);
}

void vector_clock_raise(VectorClockPool *clocks, VectorClock **clock, ThreadId thread,
                        ThreadScope scope, LogicalTime bound) {
    if (bound == 0)
        return;
    VectorClock *path = node_like(clocks, &(VectorClock){.bound = bound});
    for (int bits = (int)scope; bits < clocks->bits; bits += STEP_BITS) {
        VectorClock above = {0};
        above.below[thread >> bits & (BRANCHES - 1)] = path;
        path = node_like(clocks, &above);
    }
    vector_clock_merge(clocks, clock, path);
    drop(clocks, path);
}

void vector_clock_clear(VectorClockPool *clocks, VectorClock **clock) {
    drop(clocks, *clock);
    *clock = NULL;
}
