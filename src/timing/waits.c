#include "timing/waits.h"

INLINE void await_in_order(WarpSlot *slot, const Cycle ends[WAIT_COUNT], LineCounts *line,
                           Cycle from) {
    for (Wait wait = WAIT_MEMORY; wait < WAIT_COUNT; wait++) {
        Cycle until = MAX(from, ends[wait]);
        *stalls(line, wait) += until - from;
        slot->until[wait] = from = until;
    }
}

void await_all_results(const Sim *sim, WarpSlot *slot, LineCounts *line, Cycle from) {
    Pending last = 0;
    for (int entry = 0; entry < sim->grid.code.entries; entry++)
        last = MAX(last, slot->scoreboard[entry]);
    await_in_order(slot,
                   (Cycle[]){0, slot->latest[WAIT_MEMORY], slot->latest[WAIT_SHARED],
                             (Cycle)(last / WAIT_COUNT)},
                   line, from);
    *stalls(line, WAIT_COUNT) += finish_time(slot) - wake_time(slot);
    BlockSlot *block_slot = block_slot_of(slot);
    block_slot->finish = MAX(block_slot->finish, finish_time(slot));
}

void await_each_kind(WarpSlot *slot, const Op *op, LineCounts *line, Cycle from) {
    Cycle ends[WAIT_COUNT] = {0};
    for (int i = 0; i < op->need_count; i++) {
        Pending pending = slot->scoreboard[op->needs[i]];
        Cycle *end = &ends[pending % WAIT_COUNT];
        *end = MAX(*end, (Cycle)(pending / WAIT_COUNT));
    }
    await_in_order(slot, ends, line, from);
}

void count_open_waits(const Sim *sim, const WarpSlot *slot, Cycle end, LineCounts *lines,
                      size_t stride) {
    bool runs = is_running(sim, slot);
    LineCounts *holder = lines + stride * slot->warp.last_pc,
               *waiter = runs ? lines + stride * slot->warp.path.pc : holder;
    if (slot->until[WAIT_HELD] == NEVER) {
        *held_stalls(holder, slot) += end - slot->since;
        return;
    }
    Cycle at = end;
    for (Wait wait = WAIT_HELD; wait < WAIT_COUNT; wait++) {
        Cycle until = MAX(at, slot->until[wait]);
        *(wait == WAIT_HELD ? held_stalls(holder, slot) : stalls(waiter, wait)) -= until - at;
        at = until;
    }
    *stalls(waiter, WAIT_COUNT) +=
        runs ? MAX(end - wake_time(slot), 0) : MIN(at - finish_time(slot), 0);
}
