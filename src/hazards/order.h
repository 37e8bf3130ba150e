/* The happens-before relation between the accesses of a launch. order.c explains it. */
#pragma once

#include "hazards/checker.h"

/* Takes note of a fence, a __syncwarp, a wait for copies, or a call of malloc or free. */
void order_step(Checker *checker, Bitmask enabled);
void order_barrier(Checker *checker, const BarrierEvent *event, bool is_for_block);
/* False for an atomic access that has nothing to acquire and nothing to release. */
bool order_concerns(const Checker *checker, const Access *access);
/* The two halves of an atomic access: its load acquires, and its store releases. The lanes all have
 * one address. */
void order_acquire(Checker *checker, const Access *access, Bitmask lanes);
void order_release(Checker *checker, const Access *access, Bitmask lanes);
void order_end_block(Checker *checker, BlockShadow *block);

/* Whether what `thread` did at `time` happens before the current step of `lane`. */
INLINE bool order_happens_before(const Checker *checker, int lane, ThreadId thread,
                                 LogicalTime time) {
    ThreadId apart = thread ^ checker_thread(checker, lane);
    const BlockShadow *block = checker->block;
    LogicalTime synced = checker->warp_shadow->synced[thread_warp(thread)];
    if (apart == 0 || (apart >> SCOPE_BLOCK == 0 && time < MAX(block->last_sync, synced)))
        return true;
    const VectorClock *own = checker->warp_shadow->lanes[lane].clocks[HAPPENS_BEFORE],
                      *common = block->common.clocks[HAPPENS_BEFORE];
    return time < block->latest_acquired &&
           (time < vector_clock_get(&checker->clocks, own, thread, SCOPE_THREAD) ||
            time < vector_clock_get(&checker->clocks, common, thread, SCOPE_THREAD));
}
