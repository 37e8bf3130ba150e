/* The scoreboard, and the counting of stalls. When a warp issues, the end of every wait before its
 * next instruction is already known, so a stalled warp costs nothing until it wakes. */
#pragma once

#include "sim/state.h"

INLINE void await_results(const Seat *seat, const Op *op, Wait wait, Cycle ready) {
    Pending *scoreboard = seat->warp->scoreboard;
    if (op->write_count == 0)
        return;
    scoreboard[op->needs[0]] = (Pending)ready * WAIT_COUNT + wait;
    for (int i = 1; i < op->write_count; i++)
        scoreboard[op->needs[i]] = scoreboard[op->needs[0]];
    seat->warp->latest[wait] = MAX(seat->warp->latest[wait], ready);
}

INLINE Cycle later_if(Wait wait, Pending pending, Cycle end) {
    Cycle ready = pending % WAIT_COUNT == wait ? (Cycle)(pending / WAIT_COUNT) : 0;
    return MAX(end, ready);
}

INLINE void note_pending(Cycle ends[WAIT_COUNT], Pending pending) {
    ends[WAIT_MEMORY] = later_if(WAIT_MEMORY, pending, ends[WAIT_MEMORY]);
    ends[WAIT_SHARED] = later_if(WAIT_SHARED, pending, ends[WAIT_SHARED]);
    /* The waits end in order, so the last may as well count all kinds. */
    ends[WAIT_RESULT] = MAX(ends[WAIT_RESULT], (Cycle)(pending / WAIT_COUNT));
}

/* When the last of the results that an instruction needs arrives, for each kind of wait. */
INLINE void find_waits(const Seat *seat, const Op *op, Cycle ends[WAIT_COUNT]) {
    const Pending *scoreboard = seat->warp->scoreboard;

    if (op->may_await_load || op->need_count > USUAL_NEEDS) {
        for (int i = 0; i < op->need_count; i++)
            note_pending(ends, scoreboard[op->needs[i]]);
        return;
    }
    Pending last = 0;
#pragma GCC unroll 4
    for (int i = 0; i < USUAL_NEEDS; i++)
        last = MAX(last, scoreboard[op->needs[i]]);
    ends[WAIT_RESULT] = (Cycle)(last / WAIT_COUNT);
}

INLINE void set_waits(Warp *warp, Cycle held_until, const Cycle ends[WAIT_COUNT]) {
    warp->until[WAIT_HELD] = held_until;

#pragma GCC unroll 4
    for (int wait = WAIT_MEMORY; wait < WAIT_COUNT; wait++)
        warp->until[wait] = held_until = MAX(held_until, ends[wait]);
}

INLINE Cycle wake_time(const Warp *warp) {
    return warp->until[WAIT_RESULT];
}

/* For a warp that has no instruction left. */
INLINE Cycle finish_time(const Warp *warp) {
    return MAX(wake_time(warp), warp->latest[WAIT_HELD]);
}

INLINE void toggle_wants(const Seat *seat, const Op *op) {
    const Sim *sim = seat->sim;
    const Route *route = op->route;
    if (route->has_one_pool) {
        seat->sm->wants[pool_of(route->choices, seat->warp->home)] ^= bit(seat->slot);
        return;
    }
    for (const Choice *choice = route->choices; choice < route->choices + route->count; choice++) {
        bool all_pools = choice->pool_step && sim->machine.warp_pool == POOL_COMMON;
        int first = all_pools ? 0 : seat->warp->home,
            end = all_pools ? (int)sim->machine.schedulers : first + 1;
        for (int scheduler = first; scheduler < end; scheduler++)
            seat->sm->wants[pool_of(choice, scheduler)] ^= bit(seat->slot);
    }
}

/* Works out what a warp waits for next, and books its waking. */
INLINE void prepare_warp(const Seat *seat, Cycle held_until) {
    Warp *warp = seat->warp;
    if (!has_instructions(seat)) {
        set_waits(warp, held_until, warp->latest);
        return;
    }
    const Op *op = &seat->sim->code.ops[warp->path.pc];
    Cycle ends[WAIT_COUNT] = {0};
    find_waits(seat, op, ends);
    set_waits(warp, held_until, ends);
    toggle_wants(seat, op);
    calendar_add(&seat->sm->wakes, seat->slot, wake_time(warp), seat->now);
}

/* Adds the warp's stalls before the cycle `end` to the lines' counts. */
INLINE void count_waits(const Warp *warp, int pc, Cycle end, bool is_awake, LineCounts *lines) {
    Cycle at = is_awake ? warp->until[WAIT_HELD] : MIN(warp->until[WAIT_HELD], end);
    lines[warp->last_pc].waits[warp->held_by - STATE_BARRIER] += at - warp->since;
    int64_t *waits = &lines[pc].waits[STATE_MEMORY - STATE_BARRIER];
#pragma GCC unroll 4
    for (int wait = WAIT_MEMORY; wait < WAIT_COUNT; wait++) {
        Cycle next = is_awake ? warp->until[wait] : MIN(warp->until[wait], end);
        *waits++ += next - at;
        at = next;
    }
    *waits += end - at;
}

/* The same for any resident warp; one with no instruction left stops counting when it finishes. */
INLINE void count_open_waits(const Seat *seat, Cycle end, LineCounts *lines) {
    const Warp *warp = seat->warp;
    if (has_instructions(seat))
        count_waits(warp, warp->path.pc, end, false, lines);
    else
        count_waits(warp, warp->last_pc, MIN(end, finish_time(warp)), false, lines);
}
