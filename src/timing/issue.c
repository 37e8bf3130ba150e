#include "timing/issue.h"

#include "timing/block_scheduler.h"
#include "timing/slot_prefetch.h"

void issue_suspend_warp(Sim *sim, Sm *sm, WarpSlot *slot, Cycle now) {
    int first = slot->number - slot->warp.index;
    /* bar.arrive is counted at the barrier, but its warp goes on in the next cycle. */
    bool only_arrives = slot->warp.blocked && !slot->warp.arrival.waits;
    if (slot->warp.blocked && slot->warp.block->running == bit(slot->warp.index))
        prefetch_block(sim, sm, first / sim->grid.block_warps);
    EACH_BIT (index, barrier_warp_stops(&slot->warp)) {
        Cycle latency =
            only_arrives && index == slot->warp.index ? 1 : sim->ports[CLASS_BARRIER].latency;
        scoreboard_await_next_op(sim, sm, warp_slot(sim, sm, first + index), now + latency, now,
                                 sim->fast.is_enabled);
    }
    if (block_has_finished(slot->warp.block))
        block_scheduler_note_finish(sim, sm, warp_slot_block(slot), now);
}

void issue_notify(SmTick tick, const WarpSlot *slot, IssueEvent *issue) {
    issue->cycle = tick.now;
    issue->sm = tick.sm->index;
    issue->slot = slot->number;
    issue->block = slot->warp.block->index;
    issue->warp = slot->warp.index;
    NOTIFY(tick.sim->grid.observers, issue, issue);
}
