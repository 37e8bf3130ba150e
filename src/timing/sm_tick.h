/* One SM in one cycle: which of its warps can issue, which the policy prefers, and when to come
 * back. */
#pragma once

#include "timing/state.h"

typedef struct {
    Sim *sim;
    Sm *sm;
    Cycle now;
    bool uses_fast_path; /* the machine's, as a constant that the compiler can fold */
} SmTick;

/* The warps for whose next instruction a unit is free. */
INLINE Set with_free_unit(const SmTick *visit) {
    typedef int64_t Group __attribute__((vector_size(POOL_GROUP * sizeof(int64_t)), may_alias));
    const Group *pool_free = (const Group *)visit->sm->pool_free,
                *wants = (const Group *)visit->sm->wants;
    Group open = {0};
#pragma GCC unroll 4
    for (int group = 0; group < LEAST_POOLS / POOL_GROUP; group++)
        open |= wants[group] & (pool_free[group] <= visit->now);
    for (int pool = LEAST_POOLS; pool < visit->sim->pools; pool += POOL_GROUP)
        open |= wants[pool / POOL_GROUP] & (pool_free[pool / POOL_GROUP] <= visit->now);
    return (Set)(open[0] | open[1] | open[2] | open[3]);
}

INLINE Set lowest_of(Set warps) {
    return warps & -warps;
}

INLINE Set oldest(const SmTick *visit, Set warps) {
    for (int age = 0;; age++) {
        Set found = warps & warp_slots_of(visit->sim, visit->sm->by_age[age]);
        if (found)
            return lowest_of(found);
    }
}

INLINE Set youngest(const SmTick *visit, Set warps) {
    for (int age = visit->sm->block_count - 1;; age--) {
        Set found = warps & warp_slots_of(visit->sim, visit->sm->by_age[age]);
        if (found)
            return bit(highest_bit(found));
    }
}

INLINE SchedulerState *scheduler_state(const SmTick *visit, int scheduler) {
    return visit->uses_fast_path ? &visit->sm->policy_state
                                 : &visit->sm->schedulers[scheduler].policy_state;
}

/* The one of `warps` that a scheduler prefers; `served` are all its slots. */
INLINE Set pick(const SmTick *visit, const SchedulerState *policy_state, Set served, Set warps) {
    Set choice = warps & policy_state->greedy_warp ? warps & policy_state->greedy_warp : warps;
    if (!UNLIKELY(choice & (choice - 1)))
        return choice;
    Set last = policy_state->last & served;
    warps &= ~(last & policy_state->yielding);
    int64_t policy = visit->sim->gpu.policy;
    if (policy == POLICY_ROUND_ROBIN) {
        Set after_last = warps & -(last << 1);
        return lowest_of(after_last ? after_last : warps);
    }
    return policy == POLICY_GREEDY_YOUNGEST ? youngest(visit, warps) : oldest(visit, warps);
}

/* `served` are all slots of the schedulers that have picked. */
INLINE void note_picks(const SmTick *visit, SchedulerState *policy_state, Set served, Set picked) {
    policy_state->last = (policy_state->last & ~served) | picked;
    policy_state->greedy_warp =
        (policy_state->greedy_warp & ~served) | (picked & visit->sim->greedy_mask);
}

/* Returns the warps that could issue, if their schedulers were free. On a plain machine, a warp
 * that was left ready brings a visit in the very next cycle. */
INLINE Set begin_visit(const SmTick *visit) {
    Sm *sm = visit->sm;
    visit->sim->chip->counters.ready +=
        count_bits(sm->ready) * (visit->uses_fast_path ? 1 : visit->now - sm->visited);
    sm->visited = visit->now;
    sm->awake |= wheel_take(&sm->wakes, visit->now);
    return sm->awake & with_free_unit(visit);
}

/* After a cycle with no issue, the next in which a unit or a scheduler comes free. */
INLINE Cycle next_release(const SmTick *visit) {
    const Sim *sim = visit->sim;
    const Sm *sm = visit->sm;
    Cycle next = NEVER;
    if (visit->uses_fast_path) {
        for (Set left = sm->awake; left;) {
            size_t pool = booked_pool(sm->bookings[lowest_bit(left)]);
            next = MIN(next, sm->pool_free[pool]);
            left &= ~sm->wants[pool];
        }
        return next;
    }
    for (int i = 0; sm->ready && i < sim->gpu.schedulers; i++)
        if ((sm->ready & sim->served[i]) && sm->schedulers[i].next_issue > visit->now)
            next = MIN(next, sm->schedulers[i].next_issue);
    for (int pool = 0; pool < sim->pools; pool++)
        if ((sm->awake & sm->wants[pool]) && sm->pool_free[pool] > visit->now)
            next = MIN(next, sm->pool_free[pool]);
    return next;
}

/* Returns whether the SM can change in the very next cycle, whatever the picked warps do. */
INLINE bool end_picks(const SmTick *visit, Set ready, Set picked) {
    Sm *sm = visit->sm;
    int schedulers = visit->uses_fast_path ? FAST_SCHEDULERS : (int)visit->sim->gpu.schedulers;
    sm->ready = ready ^ picked;
    sm->awake ^= picked;
    if (!picked)
        return false;
    sm->lead = (int16_t)((sm->lead + 1U) % schedulers);
    return sm->awake;
}

/* If it cannot, then the next cycle in which it can, once those have issued. */
INLINE Cycle next_visit(const SmTick *visit) {
    Cycle wake = wheel_next(&visit->sm->wakes, visit->now + 1),
          release = visit->sm->awake ? next_release(visit) : NEVER;
    return MIN(wake, release);
}

INLINE void book_visit(TimingWheel *visits, int member, Cycle next, Cycle now) {
    if (next != NEVER)
        wheel_add(visits, member, next, now);
}
