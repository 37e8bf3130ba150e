/* The scoreboard, and the counting of stalls.
 *
 * Most warps spend most cycles waiting. An engine that asked each of them in each cycle whether it
 * can go on would spend its time on the answer "no".
 *
 * But every latency is known at the moment when an instruction issues, a load's too. So the
 * scoreboard holds for each register not a flag, but the cycle in which it will be usable and what
 * it waits for. Right after a warp issues, a look at the entries that its next instruction needs
 * gives the end of each kind of wait. The warp goes on its SM's calendar for the last of these, and
 * costs nothing until then. Its stalls are counted at once, as whole intervals. A wait at a
 * barrier has no known end; the last warp to arrive books and counts the others. A wait for a unit
 * or a scheduler comes after these, and is counted when the warp issues.
 *
 * Say a warp issues in cycle 10, and its next instruction needs a load that arrives in 30 and a
 * product that is ready in 14. A warp counts as being in the first state that applies, so the line
 * is charged 19 cycles for memory and none for the product. The warp wakes in 30. If a scheduler
 * picks it in 32, the line gets 2 more, for a unit or a scheduler. Whoever reads the counts in
 * cycle 20 takes off the 10 cycles that are still to come. */
#pragma once

#include "timing/state.h"

INLINE void note_latest(WarpSlot *slot, StallReason wait, Cycle end) {
    if (wait != STALL_RESULT)
        slot->latest[wait] = MAX(slot->latest[wait], end);
}

INLINE void await_result(WarpSlot *slot, int entry, StallReason wait, Cycle ready) {
    slot->scoreboard[entry] = (ScoreboardEntry)ready * STALL_REASONS + wait;
    note_latest(slot, wait, ready);
}

INLINE void await_results(WarpSlot *slot, const Op *op, StallReason wait, Cycle ready) {
    for (int i = 0; i < op->write_count; i++)
        await_result(slot, op->dependences[i], wait, ready);
}

/* The last to arrive of what an instruction needs. */
INLINE ScoreboardEntry last_needed(const WarpSlot *slot, const Op *op, int dependences) {
    ScoreboardEntry last = slot->scoreboard[op->dependences[0]];
#pragma GCC unroll 4
    for (int i = 1; i < dependences; i++)
        last = MAX(last, slot->scoreboard[op->dependences[i]]);
    return last;
}

INLINE Cycle wake_time(const WarpSlot *slot) {
    return slot->until[STALL_RESULT];
}

/* For a warp that has no instruction left. */
INLINE Cycle finish_time(const WarpSlot *slot) {
    return MAX(wake_time(slot), slot->latest[STALL_CONTROL]);
}

INLINE void toggle_wants(const Sim *sim, Sm *sm, const WarpSlot *slot, const Op *op) {
    const ClassPorts *ports = &sim->ports[op->op_class];
    for (const DispatchPort *port = ports->items; port < ports->items + ports->count; port++) {
        bool all_pools = port->pool_step && sim->gpu.warp_pool == POOL_COMMON;
        int first = all_pools ? 0 : slot->home,
            end = all_pools ? (int)sim->gpu.schedulers : first + 1;
        for (int scheduler = first; scheduler < end; scheduler++)
            sm->wants[pool_of(port, scheduler)] ^= bit(slot->number);
    }
}

/* A line's count for a wait other than STALL_CONTROL; with STALL_REASONS, for a unit or a
 * scheduler. */
INLINE int64_t *stalls(LineCounts *line, StallReason wait) {
    return &line->waits[STATE_MEMORY - STATE_BARRIER + (wait - STALL_MEMORY)];
}

INLINE int64_t *held_stalls(LineCounts *line, const WarpSlot *slot) {
    return &line->waits[slot->held_by - STATE_BARRIER];
}

/* Each of these sets the ends of a warp's waits from the cycle `from` on, and counts them. The
 * first is for a warp that has no instruction left. */
void await_all_results(const Sim *sim, WarpSlot *slot, LineCounts *line, Cycle from);
void await_each_kind(WarpSlot *slot, const Op *op, LineCounts *line, Cycle from);

/* `last` is that of the op's usual needs. Returns when the warp wakes. Mostly the whole wait is of
 * one kind, since no load of an earlier kind is under way. */
INLINE Cycle await_operands(WarpSlot *slot, const Op *op, Awaits awaits, ScoreboardEntry last,
                            LineCounts *line, Cycle from) {
    Cycle wake = MAX((Cycle)(last / STALL_REASONS), from);
    slot->until[STALL_RESULT] = wake;
    if (awaits == AWAITS_RESULTS) {
        *stalls(line, STALL_RESULT) += wake - from;
        return wake;
    }
    StallReason wait = (StallReason)(last % STALL_REASONS);
    Cycle earlier = MAX(wait > STALL_MEMORY ? slot->latest[STALL_MEMORY] : 0,
                        wait > STALL_SHARED ? slot->latest[STALL_SHARED] : 0);
    if (UNLIKELY(MIN(earlier, wake) > from || awaits == AWAITS_MORE)) {
        await_each_kind(slot, op, line, from);
        return wake_time(slot);
    }
    slot->until[wait] = wake;
    *stalls(line, wait) += wake - from;
    return wake;
}

INLINE void book_plain(Sm *sm, const WarpSlot *slot, size_t booking) {
    size_t number = slot->number;
    sm->wants[booked_pool(booking)] |= bit((int)number);
    sm->bookings[number] = (IssueTag)booking;
}

/* Works out what a warp waits for after a hold that lasts so long, and books its waking. */
INLINE void prepare_warp(const Sim *sim, Sm *sm, WarpSlot *slot, Cycle held_until, Cycle now,
                         bool uses_fast_path) {
    LineCounts *last_line = &sim->lines[slot->warp.last_pc];
    slot->until[STALL_CONTROL] = held_until;
    *held_stalls(last_line, slot) += held_until - slot->since;
    if (!is_running(sim, slot)) {
        await_all_results(sim, slot, last_line, held_until);
        return;
    }
    const Op *op = next_op(sim, slot);
    if (uses_fast_path) {
        IssueTag booking = sim->decoded_ops[slot->warp.top.pc].bookings[slot->home];
        book_plain(sm, slot,
                   slot->warp.depth ? booking_for(booked_pool(booking), ISSUE_PATH_GENERAL)
                                    : booking);
        slot->open_chains = 0;
    } else {
        toggle_wants(sim, sm, slot, op);
    }
    Cycle wake = await_operands(slot, op, op->awaits, last_needed(slot, op, USUAL_DEPENDENCES),
                                &sim->lines[slot->warp.top.pc], held_until);
    wheel_add(&sm->wakes, slot->number, wake, now);
}

/* Makes the counts of a resident warp those of the cycles before `end`. With a `stride` of 0, one
 * row takes the counts of all lines. */
void count_open_waits(const Sim *sim, const WarpSlot *slot, Cycle end, LineCounts *lines,
                      size_t stride);
