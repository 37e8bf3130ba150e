/* A plain vector clock has an entry for every thread, and is copied at each release. With a lock
 * that a million threads take in turn, that would take forever.
 *
 * Ours is a tree over the bits of a ThreadId. A node's bound holds for all threads under it, so one
 * node can stand for a whole block that has passed a barrier. Nodes never change, and are shared
 * and counted: a copy is a pointer, and a merge goes only where two trees differ.
 *
 * Say block 7 takes a lock that blocks 0 to 6 have held. It gets the lock's tree as it is. When it
 * lets go, it makes new nodes only on the way down to its own entry, and the rest stay shared.
 *
 * At a barrier, many threads merge the same old clock with the same new one. So a node remembers
 * the last node that it was found to cover, and such a merge is worked out only once. */
#include "hazards/vector_clock.h"

#include <string.h>

enum { STEP_BITS = 3, BRANCHES = 1 << STEP_BITS };

struct VectorClock {
    int64_t references;
    uint64_t serial;  /* tells the node from all that have had its storage before */
    uint64_t covered; /* the serial of a node that adds nothing to this one */
    LogicalTime bound;
    LogicalTime highest;          /* of the bounds in this node and under it */
    Bitmask children;             /* a bit for each of `below` that is not null */
    VectorClock *below[BRANCHES]; /* below[0] also links the spare nodes */
};

VectorClockPool vector_clock_pool_new(Arena *arena, int thread_bits) {
    return (VectorClockPool){.arena = arena, .bits = (int)round_up(thread_bits, STEP_BITS)};
}

static VectorClock *keep(VectorClock *clock) {
    if (clock)
        clock->references++;
    return clock;
}

static void drop(VectorClockPool *clocks, VectorClock *clock) {
    if (!clock || --clock->references > 0)
        return;
    EACH_BIT (i, clock->children)
        if (clock->below[i]->references > 1)
            clock->below[i]->references--;
        else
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
    node->serial = ++clocks->serials;
    return node;
}

/* Whether `a` is known to have all that `b` has, without a look at the nodes under them. */
static bool covers(const VectorClock *a, const VectorClock *b) {
    return !b || a == b || (a && (a->bound >= b->highest || a->covered == b->serial));
}

/* Null for a node that adds nothing to the bound of its parent. */
static VectorClock *if_above(VectorClock *node, LogicalTime bound) {
    return node && node->highest > bound ? node : NULL;
}

static void set_child(VectorClock *node, int index, VectorClock *child) {
    node->below[index] = child;
    node->children = (node->children & ~bit(index)) | (child ? bit(index) : 0);
}

static bool is_like(const VectorClock *a, const VectorClock *b) {
    return a->bound == b->bound && memcmp((void *)a->below, (void *)b->below, sizeof a->below) == 0;
}

static VectorClock *merged(VectorClockPool *clocks, VectorClock *a, VectorClock *b) {
    if (covers(b, a))
        return keep(b);
    if (covers(a, b))
        return keep(a);
    VectorClock both = {.covered = a->serial,
                        .bound = MAX(a->bound, b->bound),
                        .highest = MAX(a->highest, b->highest)};
    EACH_BIT (i, a->children | b->children)
        set_child(&both, i,
                  a->below[i] == b->below[i] ? keep(if_above(a->below[i], both.bound))
                                             : merged(clocks, if_above(a->below[i], both.bound),
                                                      if_above(b->below[i], both.bound)));
    VectorClock *same = is_like(b, &both) ? b : is_like(a, &both) ? a : NULL;
    if (!same)
        return node_like(clocks, &both);
    EACH_BIT (i, both.children)
        drop(clocks, both.below[i]);
    same->covered = same == b ? a->serial : b->serial;
    return keep(same);
}

/* Which child of a node of `bits` bits has the thread under it. */
static int branch_towards(ThreadId thread, int bits) {
    return (int)(thread >> (bits - STEP_BITS) & (BRANCHES - 1));
}

LogicalTime vector_clock_get(const VectorClockPool *clocks, const VectorClock *clock,
                             ThreadId thread, ThreadScope scope) {
    LogicalTime bound = 0;
    for (int bits = clocks->bits; clock; bits -= STEP_BITS) {
        bound = MAX(bound, clock->bound);
        clock = bits > (int)scope ? clock->below[branch_towards(thread, bits)] : NULL;
    }
    return bound;
}

LogicalTime vector_clock_highest(const VectorClock *clock) {
    return clock ? clock->highest : 0;
}

LogicalTime vector_clock_highest_in_block(const VectorClockPool *clocks, const VectorClock *clock,
                                          ThreadId thread) {
    LogicalTime bound = 0;
    for (int bits = clocks->bits; clock && bits > SCOPE_BLOCK; bits -= STEP_BITS) {
        bound = MAX(bound, clock->bound);
        clock = clock->below[branch_towards(thread, bits)];
    }
    return MAX(bound, vector_clock_highest(clock));
}

void vector_clock_merge_shared(VectorClockPool *clocks, VectorClock **clock, VectorClock *other,
                               int holders) {
    if (!other || other == *clock)
        return;
    VectorClock *old = *clock;
    *clock = merged(clocks, old, other);
    (*clock)->references += holders - 1;
    if (old)
        old->references -= holders - 1;
    drop(clocks, old);
}

void vector_clock_merge(VectorClockPool *clocks, VectorClock **clock, VectorClock *other) {
    vector_clock_merge_shared(clocks, clock, other, 1);
}

/* The entries to raise: those of a block, or of some lanes of a warp. */
typedef struct {
    ThreadId thread;
    ThreadScope scope;
    LogicalTime bound;
} Raise;

/* A copy of the ways down from a node of `bits` bits, with a higher bound at their ends. Below the
 * level of warps, `lanes` counts from the node's first lane. */
static VectorClock *raised(VectorClockPool *clocks, const VectorClock *clock, int bits,
                           const Raise *raise, Bitmask lanes) {
    VectorClock *node = node_like(clocks, clock ? clock : &(VectorClock){0});
    node->covered = clock ? clock->serial : 0;
    node->highest = MAX(node->highest, raise->bound);
    bool is_above = bits > (int)raise->scope,
         is_whole = !is_above && !(~lanes & first_bits(1 << bits));
    if (is_whole)
        node->bound = MAX(node->bound, raise->bound);
    int width = is_above || is_whole ? 0 : 1 << (bits - STEP_BITS),
        towards = is_above ? branch_towards(raise->thread, bits) : -1;
    EACH_BIT (i, node->children | (is_above ? bit(towards) : is_whole ? 0 : first_bits(BRANCHES))) {
        Bitmask own = i == towards ? lanes : lanes >> i * width & first_bits(width);
        set_child(node, i,
                  own ? raised(clocks, node->below[i], bits - STEP_BITS, raise, own)
                      : keep(if_above(node->below[i], node->bound)));
    }
    return node;
}

static void raise_entries(VectorClockPool *clocks, VectorClock **clock, Raise raise,
                          Bitmask lanes) {
    VectorClock *old = *clock;
    bool is_one = count_bits(lanes) == 1;
    if (raise.bound <= vector_clock_highest(old) &&
        raise.bound <= vector_clock_get(clocks, old,
                                        raise.thread + (is_one ? lowest_bit(lanes) : 0),
                                        is_one ? SCOPE_THREAD : raise.scope))
        return;
    *clock = raised(clocks, old, clocks->bits, &raise, lanes);
    drop(clocks, old);
}

void vector_clock_raise_block(VectorClockPool *clocks, VectorClock **clock, ThreadId thread,
                              LogicalTime bound) {
    raise_entries(clocks, clock, (Raise){.thread = thread, .scope = SCOPE_BLOCK, .bound = bound},
                  ~(Bitmask)0);
}

void vector_clock_raise_lanes(VectorClockPool *clocks, VectorClock **clock, ThreadId warp,
                              Bitmask lanes, LogicalTime bound) {
    if (lanes)
        raise_entries(clocks, clock, (Raise){.thread = warp, .scope = SCOPE_WARP, .bound = bound},
                      lanes);
}

void vector_clock_clear(VectorClockPool *clocks, VectorClock **clock) {
    drop(clocks, *clock);
    *clock = NULL;
}
