#include "timing/scoreboard.h"

INLINE void await_in_order(WarpSlot *slot, const Cycle ends[STALL_REASONS], LineCounts *line,
                           Cycle from) {
    for (StallReason wait = STALL_MEMORY; wait < STALL_REASONS; wait++) {
        Cycle until = MAX(from, ends[wait]);
        *stalls(line, wait) += until - from;
        slot->until[wait] = from = until;
    }
}

void await_all_results(const Sim *sim, WarpSlot *slot, LineCounts *line, Cycle from) {
    ScoreboardEntry last = 0;
    for (int entry = 0; entry < sim->grid.code.entries; entry++)
        last = MAX(last, slot->scoreboard[entry]);
    await_in_order(slot,
                   (Cycle[]){0, slot->latest[STALL_MEMORY], slot->latest[STALL_SHARED],
                             (Cycle)(last / STALL_REASONS)},
                   line, from);
    *stalls(line, STALL_REASONS) += finish_time(slot) - wake_time(slot);
    BlockSlot *block_slot = block_slot_of(slot);
    block_slot->finish = MAX(block_slot->finish, finish_time(slot));
}

void await_each_kind(WarpSlot *slot, const Op *op, LineCounts *line, Cycle from) {
    Cycle ends[STALL_REASONS] = {0};
    for (int i = 0; i < op->dependence_count; i++) {
        ScoreboardEntry pending = slot->scoreboard[op->dependences[i]];
        Cycle *end = &ends[pending % STALL_REASONS];
        *end = MAX(*end, (Cycle)(pending / STALL_REASONS));
    }
    await_in_order(slot, ends, line, from);
}

void count_open_waits(const Sim *sim, const WarpSlot *slot, Cycle end, LineCounts *lines,
                      size_t stride) {
    bool runs = is_running(sim, slot);
    LineCounts *holder = lines + stride * slot->warp.last_pc,
               *waiter = runs ? lines + stride * slot->warp.top.pc : holder;
    if (slot->until[STALL_CONTROL] == NEVER) {
        *held_stalls(holder, slot) += end - slot->since;
        return;
    }
    Cycle at = end;
    for (StallReason wait = STALL_CONTROL; wait < STALL_REASONS; wait++) {
        Cycle until = MAX(at, slot->until[wait]);
        *(wait == STALL_CONTROL ? held_stalls(holder, slot) : stalls(waiter, wait)) -= until - at;
        at = until;
    }
    *stalls(waiter, STALL_REASONS) +=
        runs ? MAX(end - wake_time(slot), 0) : MIN(at - finish_time(slot), 0);
}
