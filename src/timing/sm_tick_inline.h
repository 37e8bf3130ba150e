/* A tick is the work of one SM's warp schedulers in one cycle. These are the steps of it that the
 * general path and the fast path share: finding the eligible warps, and scheduling the next tick.
 */
#pragma once

#include "timing/state.h"

typedef struct {
    Sim *sim;
    Sm *sm;
    Cycle now;
    bool uses_fast_path; /* a constant, so that the compiler drops the other path */
} SmTick;

#define FAST_TICK(run, its_sm, cycle)                                                              \
    ((SmTick){.sim = (run), .sm = (its_sm), .now = (cycle), .uses_fast_path = true})

/* The warps whose next instruction has a free pipe. */
INLINE Bitmask sm_tick_with_free_pipe(const SmTick *tick) {
    typedef int64_t Vector
        __attribute__((vector_size(GROUPS_PER_VECTOR * sizeof(int64_t)), may_alias));
    const Vector *free_at = (const Vector *)tick->sm->group_free_at,
                 *waiters = (const Vector *)tick->sm->group_waiters;
    Vector open = {0};
#pragma GCC unroll 4
    for (int i = 0; i < MIN_PIPE_GROUPS / GROUPS_PER_VECTOR; i++)
        open |= waiters[i] & (free_at[i] <= tick->now);
    for (int group = MIN_PIPE_GROUPS; group < tick->sim->pipe_groups; group += GROUPS_PER_VECTOR)
        open |=
            waiters[group / GROUPS_PER_VECTOR] & (free_at[group / GROUPS_PER_VECTOR] <= tick->now);
    return (Bitmask)(open[0] | open[1] | open[2] | open[3]);
}

/* Wakes the warps that are due, and returns those that could issue if their schedulers were free.
 * On the fast path, a warp that was left ready always brings a tick in the very next cycle. */
INLINE Bitmask sm_tick_begin(const SmTick *tick) {
    Sm *sm = tick->sm;
    tick->sim->timing->counters.ready +=
        count_bits(sm->ready) * (tick->uses_fast_path ? 1 : tick->now - sm->last_tick);
    sm->last_tick = tick->now;
    sm->awake |= wheel_take(&sm->wakeups, tick->now);
    return sm->awake & sm_tick_with_free_pipe(tick);
}

/* Notes which of the ready warps were picked. Returns whether the SM needs a tick in the very next
 * cycle, whatever the picked warps do. */
INLINE bool sm_tick_end(const SmTick *tick, Bitmask ready, Bitmask picked, int schedulers) {
    Sm *sm = tick->sm;
    sm->ready = ready ^ picked;
    sm->awake ^= picked;
    if (!picked)
        return false;
    sm->first_scheduler = (int16_t)((sm->first_scheduler + 1U) % schedulers);
    return sm->awake;
}

/* Schedules the next tick of an SM that needs none at once, after its picked warps have issued.
 * That tick comes when a warp wakes, or in the cycle `release` in which a pipe or a scheduler comes
 * free. */
INLINE void sm_tick_schedule(TimingWheel *ticks, int member, const Sm *sm, Cycle release,
                             Cycle now) {
    Cycle wake = wheel_next(&sm->wakeups, now + 1), next = MIN(wake, release);
    if (next != NEVER)
        wheel_add(ticks, member, next, now);
}
