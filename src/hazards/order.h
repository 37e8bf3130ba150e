/* The happens-before relation between the accesses of a launch. order.c explains it. */
#pragma once

#include "hazards/checker.h"

/* Takes note of a fence, a __syncwarp, or a call of malloc or free. */
void order_step(Checker *checker, Bitmask enabled);
void order_barrier(Checker *checker, const BarrierEvent *event, bool is_for_block);
/* Whether an atomic store has anything to release, and the run does not omit that release. */
bool order_releases(Checker *checker, const Access *access);
/* Tries to note in one go that the lanes of a releasing read-modify-write take turns. They can then
 * acquire and release together. */
bool order_note_turns(Checker *checker, const Access *access);
/* The two halves of an atomic access: its load acquires, and its store releases. */
void order_acquire(Checker *checker, const Access *access, Bitmask lanes);
void order_release(Checker *checker, const Access *access, Bitmask lanes);
/* Whether the lanes all have the same clock of what happens before them. */
bool order_is_alike(const Checker *checker, Bitmask lanes);
void order_end_block(Checker *checker, BlockShadow *block);

/* Whether what `thread` did at `time` is ordered for all lanes of the current warp. */
INLINE bool order_is_synced(const Checker *checker, ThreadId thread, LogicalTime time) {
    return (thread ^ checker->first_thread) >> SCOPE_BLOCK == 0 &&
           time < MAX(checker->block->last_sync, checker->warp_shadow->synced[thread_warp(thread)]);
}

/* Whether what `thread` did at `time` happens before the current step of `lane`. */
INLINE bool order_happens_before(const Checker *checker, int lane, ThreadId thread,
                                 LogicalTime time) {
    ThreadId apart = thread ^ checker_thread(checker, lane);
    const BlockShadow *block = checker->block;
    const WarpShadow *warp_shadow = checker->warp_shadow;
    bool is_in_block = apart >> SCOPE_BLOCK == 0;
    if (apart == 0 || order_is_synced(checker, thread, time) ||
        (apart >> SCOPE_WARP == 0 && has_bit(warp_shadow->lanes_that_met, lane) &&
         time < warp_shadow->met[lane].time &&
         has_bit(warp_shadow->met[lane].lanes, lane ^ (int)apart)))
        return true;
    if (time >= (is_in_block ? block->latest_acquired_within : block->latest_acquired))
        return false;
    const VectorClock *own = warp_shadow->lanes[lane].clocks[HAPPENS_BEFORE],
                      *common = block->common.clocks[HAPPENS_BEFORE];
    return time < vector_clock_get(&checker->clocks, own, thread, SCOPE_THREAD) ||
           time < vector_clock_get(&checker->clocks, common, thread, SCOPE_THREAD);
}
