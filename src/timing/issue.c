#include "timing/issue.h"

#include "timing/block_scheduler.h"
#include "timing/fast/prefetch.h"

void suspend(Sim *sim, Sm *sm, WarpSlot *slot, Cycle now) {
    int first = slot->number - slot->warp.index;
    bool passes = slot->warp.blocked && !slot->warp.arrival.waits;
    if (slot->warp.blocked && slot->warp.block->running == bit(slot->warp.index))
        prefetch_block(sim, sm, first / sim->grid.block_warps);
    EACH_BIT (index, barrier_warp_stops(&slot->warp)) {
        Cycle latency = passes && index == slot->warp.index ? 1 : sim->ports[CLASS_BARRIER].latency;
        prepare_warp(sim, sm, warp_slot(sim, sm, first + index), now + latency, now,
                     sim->uses_fast_path);
    }
    if (block_has_finished(slot->warp.block))
        book_departure(sim, sm, block_slot_of(slot), now);
}

void report_issue(SmTick visit, const WarpSlot *slot, IssueEvent *issue) {
    issue->cycle = visit.now;
    issue->sm = visit.sm->index;
    issue->slot = slot->number;
    issue->block = slot->warp.block->index;
    issue->warp = slot->warp.index;
    NOTIFY(visit.sim->grid.observers, issue, issue);
}
