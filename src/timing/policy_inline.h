/* The warp scheduling policies: loose round-robin, oldest first, and greedy-then-oldest or
 * -youngest. A set of warps has a bit for each warp slot of the SM. */
#pragma once

#include "timing/sm_tick_inline.h"

INLINE Bitmask policy_lowest_slot(Bitmask warps) {
    return warps & -warps;
}

INLINE Bitmask policy_oldest(const SmTick *tick, Bitmask warps) {
    for (int age = 0;; age++) {
        Bitmask found = warps & block_slot_warps(tick->sim, tick->sm->blocks_by_age[age]);
        if (found)
            return policy_lowest_slot(found);
    }
}

INLINE Bitmask policy_youngest(const SmTick *tick, Bitmask warps) {
    for (int age = tick->sm->block_count - 1;; age--) {
        Bitmask found = warps & block_slot_warps(tick->sim, tick->sm->blocks_by_age[age]);
        if (found)
            return bit(highest_bit(found));
    }
}

INLINE SchedulerState *policy_state_of(const SmTick *tick, int scheduler) {
    return tick->uses_fast_path ? &tick->sm->fast.policy_state
                                : &tick->sm->schedulers[scheduler].policy_state;
}

/* The one of `warps` that a scheduler prefers, as a set. `served_slots` are all slots of that
 * scheduler. */
INLINE Bitmask policy_pick(const SmTick *tick, const SchedulerState *policy_state,
                           Bitmask served_slots, Bitmask warps) {
    Bitmask choice = warps & policy_state->greedy_warp ? warps & policy_state->greedy_warp : warps;
    if (!UNLIKELY(choice & (choice - 1)))
        return choice;
    Bitmask last = policy_state->last & served_slots;
    warps &= ~(last & policy_state->yielding);
    int64_t policy = tick->sim->gpu.policy;
    if (policy == POLICY_ROUND_ROBIN) {
        Bitmask after_last = warps & -(last << 1);
        return policy_lowest_slot(after_last ? after_last : warps);
    }
    return policy == POLICY_GREEDY_YOUNGEST ? policy_youngest(tick, warps)
                                            : policy_oldest(tick, warps);
}

/* `served_slots` are all slots of the schedulers that made the picks. */
INLINE void policy_note_picks(const SmTick *tick, SchedulerState *policy_state,
                              Bitmask served_slots, Bitmask picked) {
    policy_state->last = (policy_state->last & ~served_slots) | picked;
    policy_state->greedy_warp =
        (policy_state->greedy_warp & ~served_slots) | (picked & tick->sim->greedy_mask);
}

/* After an instruction with the yield bit of SASS, the scheduler prefers any other warp. */
INLINE void policy_note_yield(SchedulerState *policy_state, const WarpSlot *slot, bool yields) {
    Bitmask yielding = (Bitmask)yields << slot->number;
    policy_state->yielding = (policy_state->yielding & ~bit(slot->number)) | yielding;
    policy_state->greedy_warp &= ~yielding;
}
