/* An engine that picks a warp and at once issues from it keeps the host waiting. The host waits for
 * memory, as a whole GPU's warps overflow its cache. It also mispredicts branches, as each SM is
 * doing something else than the SM before it. But on the fast path each warp has one scheduler and
 * needs one pipe, so no pick depends on what another instruction of that cycle does, only on which
 * pipe it takes.
 *
 * So a cycle goes in rounds, each a short loop with hardly a branch in it. First every SM finds its
 * ready warps. Then each SM picks, looking only at its own few words of state. The picks issue in
 * batches (batch.c). At the end each SM schedules its next tick. */
#include "timing/fast/fast_scheduler.h"

#include "timing/fast/batch.h"
#include "timing/fast/decode.h"
#include "timing/policy_inline.h"

/* The warp slots of scheduler 0. */
#define EVERY_FOURTH UINT64_C(0x1111111111111111)

/* Returns the SMs that have a ready warp. */
VECTORIZED static Bitmask find_ready(Sim *sim, Sm *sms, Bitmask due, Cycle now) {
    Bitmask picking = 0;
    EACH_BIT (member, due) {
        Sm *sm = &sms[member];
        sm->ready = sm_tick_begin(&FAST_TICK(sim, sm, now));
        picking |= (Bitmask)(sm->ready != 0) << member;
    }
    return picking;
}

/* All slots of the schedulers that made these picks. The first product adds up the sixteen groups
 * of four slots in the highest group, which then has a bit for each such scheduler. */
INLINE Bitmask served_with(Bitmask picked) {
    return (picked * EVERY_FOURTH >> (MAX_WARPS - FAST_SCHEDULERS)) * EVERY_FOURTH;
}

/* If the chosen warp takes a pipe that the SM shares, no other warp that wants the pipe can issue.
 */
INLINE Bitmask drop_pipe_rivals(Bitmask warps, Bitmask choice, Bitmask wanting) {
    return choice & wanting ? warps & ~wanting : warps;
}

/* Every scheduler takes its turn, as that costs less than asking whether it has a warp. A scheduler
 * that has none adds an empty pick, which the next pick overwrites. */
INLINE Bitmask pick_warps(const SmTick *tick, PickList *restrict picks) {
    Sm *sm = tick->sm;
    Bitmask left = sm->ready, picked = 0, served_slots = EVERY_FOURTH << sm->first_scheduler,
            wanting = sm->group_waiters[0];
    size_t count = picks->count;
#pragma GCC unroll 4
    for (int turn = 0; turn < FAST_SCHEDULERS;
         turn++, served_slots = served_slots << 1 | served_slots >> 63) {
        Bitmask choice =
            policy_pick(tick, &sm->fast.policy_state, served_slots, left & served_slots);
        picked |= choice;
        left = drop_pipe_rivals(left, choice, wanting);
        for (int group = 1; UNLIKELY(group < tick->sim->shared_groups); group++)
            left = drop_pipe_rivals(left, choice, sm->group_waiters[group]);
        picks->sms[count] = sm;
        picks->slots[count] = choice;
        count += choice != 0;
    }
    picks->count = count;
    policy_note_picks(tick, &sm->fast.policy_state, served_with(picked), picked);
    return picked;
}

/* Picks warps in each SM of `picking`. Returns the SMs that are sure to be due in the next cycle.
 */
VECTORIZED static Bitmask pick_in_each(Sim *sim, Sm *sms, Bitmask picking, PickList *picks,
                                       Cycle now) {
    Bitmask busy = 0;
    EACH_BIT (member, picking) {
        const SmTick tick = FAST_TICK(sim, &sms[member], now);
        Bitmask ready = tick.sm->ready;
        busy |= (Bitmask)sm_tick_end(&tick, ready, pick_warps(&tick, picks), FAST_SCHEDULERS)
                << member;
    }
    return busy;
}

/* For an SM with no ready warp: the first cycle in which a pipe that an awake warp needs comes
 * free. */
INLINE Cycle next_release(const Sm *sm) {
    Cycle next = NEVER;
    for (Bitmask left = sm->awake; left;) {
        size_t group = issue_tag_group(sm->fast.issue_tags[lowest_bit(left)]);
        next = MIN(next, sm->group_free_at[group]);
        left &= ~sm->group_waiters[group];
    }
    return next;
}

VECTORIZED static void tick_all(Sim *sim, Cycle now) {
    PickList picks;
    picks.count = 0;
    Bitmask asleep[SM_GROUPS]; /* SMs whose every awake warp was picked */
    for (int sm_group = 0; sm_group < sim->sm_groups; sm_group++) {
        TimingWheel *ticks = &sim->timing->ticks[sm_group];
        Sm *sms = sim->sms + (size_t)sm_group * 64;
        Bitmask due = wheel_take(ticks, now), picking = due ? find_ready(sim, sms, due, now) : 0,
                busy = picking ? pick_in_each(sim, sms, picking, &picks, now) : 0;
        if (picks.count >= (sm_group + 1 < sim->sm_groups ? MIN_BATCH_PICKS : 1))
            batch_issue(sim, &picks, now);
        if (busy)
            wheel_add_soon(ticks, busy, now + 1);
        EACH_BIT (member, due ^ picking)
            sm_tick_schedule(ticks, member, &sms[member], next_release(&sms[member]), now);
        asleep[sm_group] = picking ^ busy;
    }
    for (int sm_group = 0; sm_group < sim->sm_groups; sm_group++) {
        const Sm *sms = sim->sms + (size_t)sm_group * 64;
        EACH_BIT (member, asleep[sm_group])
            sm_tick_schedule(&sim->timing->ticks[sm_group], member, &sms[member], NEVER, now);
    }
}

void fast_scheduler_run(Sim *sim, Cycle now) {
    tick_all(sim, now);
}

/* These schedulers may issue in every cycle and keep no time, so it is found from their warps. */
Cycle fast_scheduler_next_issue(const Sim *sim, const Sm *sm, int scheduler) {
    Cycle next = 0;
    EACH_BIT (slot, sm->resident & sim->served_slots[scheduler])
        next = MAX(next, warp_slot(sim, sm, slot)->waiting_since);
    return next;
}
