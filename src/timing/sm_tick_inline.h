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
INLINE Set sm_tick_with_free_pipe(const SmTick *tick) {
    typedef int64_t Group
        __attribute__((vector_size(GROUPS_PER_VECTOR * sizeof(int64_t)), may_alias));
    const Group *group_free_at = (const Group *)tick->sm->group_free_at,
                *group_waiters = (const Group *)tick->sm->group_waiters;
    Group open = {0};
#pragma GCC unroll 4
    for (int group = 0; group < MIN_PIPE_GROUPS / GROUPS_PER_VECTOR; group++)
        open |= group_waiters[group] & (group_free_at[group] <= tick->now);
    for (int group = MIN_PIPE_GROUPS; group < tick->sim->pipe_groups; group += GROUPS_PER_VECTOR)
        open |= group_waiters[group / GROUPS_PER_VECTOR] &
                (group_free_at[group / GROUPS_PER_VECTOR] <= tick->now);
    return (Set)(open[0] | open[1] | open[2] | open[3]);
}

INLINE Set policy_lowest_slot(Set warps) {
    return warps & -warps;
}

INLINE Set policy_oldest(const SmTick *tick, Set warps) {
    for (int age = 0;; age++) {
        Set found = warps & block_slot_warps(tick->sim, tick->sm->blocks_by_age[age]);
        if (found)
            return policy_lowest_slot(found);
    }
}

INLINE Set policy_youngest(const SmTick *tick, Set warps) {
    for (int age = tick->sm->block_count - 1;; age--) {
        Set found = warps & block_slot_warps(tick->sim, tick->sm->blocks_by_age[age]);
        if (found)
            return bit(highest_bit(found));
    }
}

INLINE SchedulerState *sm_tick_scheduler_state(const SmTick *tick, int scheduler) {
    return tick->uses_fast_path ? &tick->sm->policy_state
                                : &tick->sm->schedulers[scheduler].policy_state;
}

/* The one of `warps` that a scheduler prefers; `served` are all its slots. */
INLINE Set policy_pick(const SmTick *tick, const SchedulerState *policy_state, Set served_slots,
                       Set warps) {
    Set choice = warps & policy_state->greedy_warp ? warps & policy_state->greedy_warp : warps;
    if (!UNLIKELY(choice & (choice - 1)))
        return choice;
    Set last = policy_state->last & served_slots;
    warps &= ~(last & policy_state->yielding);
    int64_t policy = tick->sim->gpu.policy;
    if (policy == POLICY_ROUND_ROBIN) {
        Set after_last = warps & -(last << 1);
        return policy_lowest_slot(after_last ? after_last : warps);
    }
    return policy == POLICY_GREEDY_YOUNGEST ? policy_youngest(tick, warps)
                                            : policy_oldest(tick, warps);
}

/* `served` are all slots of the schedulers that have picked. */
INLINE void policy_note_picks(const SmTick *tick, SchedulerState *policy_state, Set served_slots,
                              Set picked) {
    policy_state->last = (policy_state->last & ~served_slots) | picked;
    policy_state->greedy_warp =
        (policy_state->greedy_warp & ~served_slots) | (picked & tick->sim->greedy_mask);
}

/* Returns the warps that could issue, if their schedulers were free. On a plain machine, a warp
 * that was left ready brings a visit in the very next cycle. */
INLINE Set sm_tick_begin(const SmTick *tick) {
    Sm *sm = tick->sm;
    tick->sim->chip->counters.ready +=
        count_bits(sm->ready) * (tick->uses_fast_path ? 1 : tick->now - sm->last_tick);
    sm->last_tick = tick->now;
    sm->awake |= wheel_take(&sm->wakeups, tick->now);
    return sm->awake & sm_tick_with_free_pipe(tick);
}

/* After a cycle with no issue, the next in which a unit or a scheduler comes free. */
INLINE Cycle next_release(const SmTick *tick) {
    const Sim *sim = tick->sim;
    const Sm *sm = tick->sm;
    Cycle next = NEVER;
    if (tick->uses_fast_path) {
        for (Set left = sm->awake; left;) {
            size_t group = issue_tag_group(sm->issue_tags[lowest_bit(left)]);
            next = MIN(next, sm->group_free_at[group]);
            left &= ~sm->group_waiters[group];
        }
        return next;
    }
    for (int i = 0; sm->ready && i < sim->gpu.schedulers; i++)
        if ((sm->ready & sim->served_slots[i]) && sm->schedulers[i].next_issue > tick->now)
            next = MIN(next, sm->schedulers[i].next_issue);
    for (int group = 0; group < sim->pipe_groups; group++)
        if ((sm->awake & sm->group_waiters[group]) && sm->group_free_at[group] > tick->now)
            next = MIN(next, sm->group_free_at[group]);
    return next;
}

/* Returns whether the SM can change in the very next cycle, whatever the picked warps do. */
INLINE bool sm_tick_end(const SmTick *tick, Set ready, Set picked) {
    Sm *sm = tick->sm;
    int schedulers = tick->uses_fast_path ? FAST_SCHEDULERS : (int)tick->sim->gpu.schedulers;
    sm->ready = ready ^ picked;
    sm->awake ^= picked;
    if (!picked)
        return false;
    sm->first_scheduler = (int16_t)((sm->first_scheduler + 1U) % schedulers);
    return sm->awake;
}

/* If it cannot, then the next cycle in which it can, once those have issued. */
INLINE Cycle sm_tick_next(const SmTick *tick) {
    Cycle wake = wheel_next(&tick->sm->wakeups, tick->now + 1),
          release = tick->sm->awake ? next_release(tick) : NEVER;
    return MIN(wake, release);
}

INLINE void sm_tick_schedule(TimingWheel *ticks, int member, Cycle next, Cycle now) {
    if (next != NEVER)
        wheel_add(ticks, member, next, now);
}
