#include "sim/loops.h"

#include "sim/paths.h"

enum {
    FIRST_CHECKED_ROUND = 8,
    CHECKED_SHARE = 16,     /* of the rounds, one in this many is hashed */
    LONGEST_TURN = 1 << 16, /* rounds, after which even a busy side gives way */
};

static uint64_t hash_warp(const Seat *seat) {
    const Sim *sim = seat->sim;
    const uint8_t *bytes = (const uint8_t *)seat->warp->frames[0].banks[BANK_REGISTERS];
    const uint8_t *end = bytes + sizeof(Row) * sim->halves * sim->code.rows;
    /* Four chains, which the processor can work on at once. */
    uint64_t chains[4] = {0}, hash = hash_mix(seat->warp->path.lanes, seat->warp->path.pc);
    while (bytes < end)
        for (size_t i = 0; i < COUNT(chains); i++, bytes += sizeof *chains)
            chains[i] = hash_mix(chains[i], load_bits(bytes, sizeof *chains));
    for (size_t i = 0; i < COUNT(chains); i++)
        hash = hash_mix(hash, chains[i]);
    for (const Path *path = stack_of(seat); path < stack_of(seat) + seat->warp->depth; path++)
        hash = hash_mix(hash_mix(hash, path->lanes), path->pc);
    return hash;
}

/* Brent's method: the state at each power of two is compared with a few of those that follow. */
static bool repeats_itself(const Seat *seat, Loop *loop, Set lanes) {
    if (++loop->rounds < FIRST_CHECKED_ROUND)
        return false;
    int64_t saved_round = (int64_t)bit(highest_bit(loop->rounds));
    if (loop->rounds == saved_round) {
        loop->saved_hash = hash_warp(seat);
        loop->saved_at = seat->now;
        loop->looped = 0;
        return false;
    }
    loop->looped |= lanes;
    return loop->rounds - saved_round <= saved_round / CHECKED_SHARE + 1 &&
           hash_warp(seat) == loop->saved_hash;
}

/* Its warps all spin, or wait at a barrier that a spinning warp will never reach. */
static bool block_is_stuck(const Sim *sim, int sm, int index) {
    const Place *place = &sim->block_places[sm * sim->places + index];
    bool spinning = false, barrier_is_dead = false, waiting = false;
    EACH_BIT (slot, place_slots(sim, index)) {
        Seat seat = seat_at(sim, sm, slot, 0);
        const Loop *loop = loop_of(&seat);
        if (loop->spinning && loop->changes == sim->gpu->changes) {
            spinning = true;
            barrier_is_dead |= !has_bit(place->waiting, slot) && loop->saved_at > place->released;
        } else if (has_bit(place->waiting, slot)) {
            waiting = true;
        } else if (has_instructions(&seat)) {
            return false;
        }
    }
    return spinning && (!waiting || barrier_is_dead);
}

static bool all_are_stuck(const Sim *sim) {
    Gpu *gpu = sim->gpu;
    for (int checked = 0; checked < sim->machine.sms; checked++) {
        const Sm *sm = &sim->sms[gpu->suspect];
        if (sm->block_count < sim->places && gpu->blocks_started < sim->blocks)
            return false;
        for (int age = 0; age < sm->block_count; age++)
            if (!block_is_stuck(sim, gpu->suspect, sm->by_age[age]))
                return false;
        gpu->suspect = (gpu->suspect + 1) % (int)sim->machine.sms;
    }
    return true;
}

static bool has_waiting_lanes(const Seat *seat) {
    return seat->warp->depth > 0 && seat->sim->machine.divergence == DIVERGENCE_STACK;
}

/* A warp with lanes parked behind its loop is the likelier cause, so the message is about that one.
 */
static void report_deadlock(const Seat *spinner) {
    const Sim *sim = spinner->sim;
    Seat seat = *spinner;
    for (int sm = 0; sm < sim->machine.sms && !has_waiting_lanes(&seat); sm++) {
        EACH_BIT (slot, sim->sms[sm].resident) {
            Seat other = seat_at(sim, sm, slot, spinner->now);
            if (!has_waiting_lanes(&seat) && has_waiting_lanes(&other) && loop_of(&other)->spinning)
                seat = other;
        }
    }
    const Warp *warp = seat.warp;
    Phrase reason = phrase("it loops and nothing changes any more");
    Set away = warp->path.lanes;
    for (int i = has_waiting_lanes(&seat) ? warp->depth - 1 : -1; i >= 0; i--) {
        Path parked = stack_of(&seat)[i];
        if (!(parked.lanes & ~away))
            continue;
        phrase_add(
            &reason,
            "; thread %d of its warp waits at %s until the loop ends, because divergence = stack",
            (int)thread_of(&seat, lowest_bit(parked.lanes & ~away)),
            instruction_place(&sim->launch->program, MIN(parked.pc, sim->code.length - 1)).text);
        break;
    }
    stop_run(&seat, OUTCOME_DEADLOCK, lowest_bit(warp->path.lanes), warp->last_pc, "%s",
             reason.text);
}

void go_round(const Seat *seat, Set lanes) {
    Sim *sim = seat->sim;
    Warp *warp = seat->warp;
    Loop *loop = loop_of(seat);
    if (loop->changes != sim->gpu->changes) {
        loop->changes = sim->gpu->changes;
        loop->rounds = 0;
        loop->stuck = 0;
        loop->spinning = false;
    }
    bool repeats = repeats_itself(seat, loop, lanes);
    bool takes_turns = warp->depth > 0 && sim->machine.divergence == DIVERGENCE_INDEPENDENT;
    if (repeats) {
        loop->stuck |= loop->looped;
        loop->spinning =
            !takes_turns || !(live_lanes(seat) & ~(loop->stuck | warp->at_barrier | warp->parked));
        if (loop->spinning && all_are_stuck(sim))
            report_deadlock(seat);
    }
    loop->rounds_apart = takes_turns ? loop->rounds_apart + 1 : 0;
    if (!takes_turns)
        return;
    bool polls_in_vain = loop->polled && loop->polled == loop->last_polled;
    if (loop->polled)
        loop->last_polled = loop->polled;
    loop->polled = 0;
    if (loop->spinning || !(repeats || polls_in_vain || loop->rounds_apart >= LONGEST_TURN))
        return;
    if (repeats)
        loop->rounds = 0;
    loop->rounds_apart = 0;
    loop->last_polled = 0;
    yield_path(seat);
}
