#include "timing/scoreboard.h"

/* Charges each cycle from `from` on to the first reason whose stall has not ended by then. */
INLINE void await_in_order(WarpSlot *slot, const Cycle ends[STALL_REASONS], LineCounts *line,
                           Cycle from) {
    for (StallReason reason = STALL_MEMORY; reason < STALL_REASONS; reason++) {
        Cycle until = MAX(from, ends[reason]);
        *stall_counter(line, reason) += until - from;
        slot->until[reason] = from = until;
    }
}

void scoreboard_await_all(const Sim *sim, WarpSlot *slot, LineCounts *line, Cycle from) {
    ScoreboardEntry last = 0;
    for (int entry = 0; entry < sim->grid.code.entries; entry++)
        last = MAX(last, slot->scoreboard[entry]);
    await_in_order(slot,
                   (Cycle[]){0, slot->latest[STALL_MEMORY], slot->latest[STALL_SHARED],
                             scoreboard_entry_cycle(last)},
                   line, from);
    *stall_counter(line, STALL_REASONS) +=
        scoreboard_finish_time(slot) - scoreboard_wake_time(slot);
    BlockSlot *block_slot = warp_slot_block(slot);
    block_slot->finish = MAX(block_slot->finish, scoreboard_finish_time(slot));
}

void scoreboard_await_each_reason(WarpSlot *slot, const LoweredOp *op, LineCounts *line,
                                  Cycle from) {
    Cycle ends[STALL_REASONS] = {0};
    for (int i = 0; i < op->dependence_count; i++) {
        ScoreboardEntry pending = slot->scoreboard[op->dependences[i]];
        Cycle *end = &ends[pending % STALL_REASONS];
        *end = MAX(*end, scoreboard_entry_cycle(pending));
    }
    await_in_order(slot, ends, line, from);
}

void scoreboard_count_open_stalls(const Sim *sim, const WarpSlot *slot, Cycle end,
                                  LineCounts *lines, size_t stride) {
    bool has_next = warp_slot_has_instructions(sim, slot);
    LineCounts *last_line = lines + stride * slot->warp.last_pc,
               *next_line = has_next ? lines + stride * slot->warp.top.pc : last_line;
    if (slot->until[STALL_CONTROL] == NEVER) {
        *control_stall_counter(last_line, slot) += end - slot->waiting_since;
        return;
    }
    Cycle at = end;
    for (StallReason reason = STALL_CONTROL; reason < STALL_REASONS; reason++) {
        Cycle until = MAX(at, slot->until[reason]);
        *(reason == STALL_CONTROL ? control_stall_counter(last_line, slot)
                                  : stall_counter(next_line, reason)) -= until - at;
        at = until;
    }
    *stall_counter(next_line, STALL_REASONS) += has_next
                                                    ? MAX(end - scoreboard_wake_time(slot), 0)
                                                    : MIN(at - scoreboard_finish_time(slot), 0);
}
