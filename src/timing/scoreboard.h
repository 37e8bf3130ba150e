/* The scoreboard, and the counting of stalls.
 *
 * Most warps spend most cycles waiting. An engine that asked each of them in each cycle whether it
 * can go on would spend its time on the answer "no".
 *
 * But every latency is known at the moment when an instruction issues, a load's too. So the
 * scoreboard holds for each register not a flag, but the cycle in which it will be usable and what
 * it waits for. Right after a warp issues, the entries that its next instruction depends on give
 * the end of each kind of stall. The warp goes on its SM's timing wheel for the last of those ends,
 * and costs nothing until then. Its stalls are counted at once, as whole intervals. A stall at a
 * block barrier has no known end, so the last warp to arrive wakes the others and counts their
 * stalls. A stall for a pipe or a scheduler comes last, and is counted when the warp issues.
 *
 * Say a warp issues in cycle 10, and its next instruction needs a load that arrives in 30 and a
 * product that is ready in 14. A warp counts as being in the first state that applies, so the
 * instruction is charged 19 cycles for memory and none for the product. The warp wakes in 30. If a
 * scheduler picks it in 32, the instruction is charged 2 more, for a pipe or a scheduler. Whoever
 * reads the counts in cycle 20 takes off the 10 cycles that are still to come. */
#pragma once

#include "timing/fast/decode.h"

/* Keeps WarpSlot.latest up to date. */
INLINE void scoreboard_note_latest(WarpSlot *slot, StallReason reason, Cycle end) {
    if (reason != STALL_RESULT)
        slot->latest[reason] = MAX(slot->latest[reason], end);
}

/* Makes an entry pending until the cycle `ready`. */
INLINE void scoreboard_reserve(WarpSlot *slot, int entry, StallReason reason, Cycle ready) {
    slot->scoreboard[entry] = scoreboard_entry(ready, reason);
    scoreboard_note_latest(slot, reason, ready);
}

INLINE void scoreboard_reserve_results(WarpSlot *slot, const LoweredOp *op, StallReason reason,
                                       Cycle ready) {
    for (int i = 0; i < op->write_count; i++)
        scoreboard_reserve(slot, op->dependences[i], reason, ready);
}

/* Of the given entries, the one that is ready last. */
INLINE ScoreboardEntry scoreboard_latest_of(const WarpSlot *slot, const int32_t *entries,
                                            int count) {
    ScoreboardEntry last = slot->scoreboard[entries[0]];
#pragma GCC unroll 4
    for (int i = 1; i < count; i++)
        last = MAX(last, slot->scoreboard[entries[i]]);
    return last;
}

INLINE Cycle scoreboard_wake_time(const WarpSlot *slot) {
    return slot->until[STALL_RESULT];
}

/* For a warp that has no instruction left: when its results are in and it has left every pipe. */
INLINE Cycle scoreboard_finish_time(const WarpSlot *slot) {
    return MAX(scoreboard_wake_time(slot), slot->latest[STALL_CONTROL]);
}

/* Adds the warp to the waiters of each pipe group that could take the op. A second call takes it
 * out again. */
INLINE void scoreboard_toggle_pipe_waits(const Sim *sim, Sm *sm, const WarpSlot *slot,
                                         const LoweredOp *op) {
    const ClassPorts *ports = &sim->ports[op->op_class];
    for (const DispatchPort *port = ports->items; port < ports->items + ports->count; port++) {
        bool all_groups = port->is_per_scheduler && sim->gpu.warp_pool == POOL_COMMON;
        int first = all_groups ? 0 : slot->scheduler,
            end = all_groups ? (int)sim->gpu.schedulers : first + 1;
        for (int scheduler = first; scheduler < end; scheduler++)
            sm->group_waiters[pipe_group_of(port, scheduler)] ^= bit(slot->number);
    }
}

/* An instruction's count of stall cycles for a reason other than STALL_CONTROL. With STALL_REASONS,
 * it is the count of stalls for a pipe or a scheduler. */
INLINE int64_t *stall_counter(LineCounts *line, StallReason reason) {
    return &line->waits[STATE_MEMORY - STATE_BARRIER + (reason - STALL_MEMORY)];
}

INLINE int64_t *control_stall_counter(LineCounts *line, const WarpSlot *slot) {
    return &line->waits[slot->control_state - STATE_BARRIER];
}

/* Both functions set the ends of a warp's stalls from the cycle `from` on, and count the stalls.
 * scoreboard_await_all is for a warp that has no instruction left, and so waits for all its
 * results. */
void scoreboard_await_all(const Sim *sim, WarpSlot *slot, LineCounts *line, Cycle from);
void scoreboard_await_each_reason(WarpSlot *slot, const LoweredOp *op, LineCounts *line,
                                  Cycle from);

/* Puts the warp to sleep until the operands of its next instruction are ready, and counts its
 * stalls from the cycle `from` on. `last` is scoreboard_latest_of the op's first USUAL_DEPENDENCES
 * entries. Mostly the whole stall has one reason, since no load that ranks before that reason is in
 * flight. */
INLINE void scoreboard_await_operands(Sm *sm, WarpSlot *slot, const LoweredOp *op, Awaits awaits,
                                      ScoreboardEntry last, LineCounts *line, Cycle from,
                                      Cycle now) {
    Cycle wake = MAX(scoreboard_entry_cycle(last), from);
    slot->until[STALL_RESULT] = wake;
    if (awaits == AWAITS_RESULTS) {
        *stall_counter(line, STALL_RESULT) += wake - from;
    } else {
        StallReason reason = (StallReason)(last % STALL_REASONS);
        Cycle earlier = MAX(reason > STALL_MEMORY ? slot->latest[STALL_MEMORY] : 0,
                            reason > STALL_SHARED ? slot->latest[STALL_SHARED] : 0);
        if (UNLIKELY(MIN(earlier, wake) > from || awaits == AWAITS_MORE)) {
            scoreboard_await_each_reason(slot, op, line, from);
            wake = scoreboard_wake_time(slot);
        } else {
            slot->until[reason] = wake;
            *stall_counter(line, reason) += wake - from;
        }
    }
    wheel_add(&sm->wakeups, slot->number, wake, now);
}

/* Works out what a warp waits for before its next instruction, and schedules its waking. A branch
 * or a barrier stalls it until `control_until`. */
INLINE void scoreboard_await_next_op(const Sim *sim, Sm *sm, WarpSlot *slot, Cycle control_until,
                                     Cycle now, bool uses_fast_path) {
    LineCounts *last_line = &sim->lines[slot->warp.last_pc];
    slot->until[STALL_CONTROL] = control_until;
    *control_stall_counter(last_line, slot) += control_until - slot->waiting_since;
    if (!warp_slot_has_instructions(sim, slot)) {
        scoreboard_await_all(sim, slot, last_line, control_until);
        return;
    }
    const LoweredOp *op = warp_slot_next_op(sim, slot);
    if (uses_fast_path)
        fast_resume_warp(sim, sm, slot);
    else
        scoreboard_toggle_pipe_waits(sim, sm, slot, op);
    scoreboard_await_operands(sm, slot, op, op->awaits,
                              scoreboard_latest_of(slot, op->dependences, USUAL_DEPENDENCES),
                              &sim->lines[slot->warp.top.pc], control_until, now);
}

/* Corrects the stall counts of a resident warp, so that they cover just the cycles before `end`.
 * With a `stride` of 0, one LineCounts takes the corrections of all instructions. */
void scoreboard_count_open_stalls(const Sim *sim, const WarpSlot *slot, Cycle end,
                                  LineCounts *lines, size_t stride);
