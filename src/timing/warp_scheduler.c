/* The warp schedulers, driven by events.
 *
 * By the rules, every scheduler of every SM looks at all its warps in every cycle. Done that way, a
 * load of 400 cycles would cost 400 looks at each warp that waits for it.
 *
 * Here nothing is looked at before its time. A warp that has issued knows when its waits end
 * (waits.h), and is entered in its SM's calendar for that cycle. The SM in turn is entered in the
 * GPU's calendar for the first cycle in which it can change: a warp wakes, or a unit or a scheduler
 * that an awake warp needs comes free. The run jumps from one such cycle to the next.
 *
 * A visit to an SM works on sets of warps, a bit for each slot. The warps that are due join
 * `awake`. Each pool of units has the set of warps whose next instruction can use it, so those of
 * the free pools give the eligible warps in a few ANDs and ORs. Each scheduler then picks one by
 * its policy.
 *
 * Say W0 issues a load in cycle 0 and W1 in cycle 1, both take 20 cycles, and both warps need the
 * value next. The SM is visited in cycles 0 and 1, and then not until 20 for W0, and 21 for W1. The
 * 18 cycles between cost nothing; they were counted as stalls when the loads issued. */
#include "timing/warp_scheduler.h"

#include "timing/fast/fast_scheduler.h"
#include "timing/issue.h"

/* The first unit of the class that is free for the scheduler, or null. */
INLINE const DispatchPort *free_port(const SmTick *visit, const Op *op, int scheduler) {
    const ClassPorts *ports = &visit->sim->ports[op->op_class];
    const DispatchPort *port = ports->items;
    while (visit->sm->pool_free[pool_of(port, scheduler)] > visit->now)
        if (++port == ports->items + ports->count)
            return NULL;
    return port;
}

/* The unit for one more instruction of the warp in this cycle, or null. */
static const DispatchPort *follow_up(SmTick visit, const WarpSlot *slot, int scheduler) {
    const Sim *sim = visit.sim;
    if ((sim->grid.code.ops[slot->warp.last_pc].effects & (BRANCHES | SYNCS_BLOCK)) ||
        !is_running(sim, slot) || slot->warp.blocked || sim->grid.state.outcome)
        return NULL;
    const Op *op = next_op(sim, slot);
    if ((Cycle)(last_needed(slot, op, op->dependence_count) / STALL_REASONS) > visit.now)
        return NULL;
    const DispatchPort *port = free_port(&visit, op, scheduler);
    return port && may_issue_more(sim, &slot->warp) ? port : NULL;
}

INLINE void run_warp(const SmTick *visit, WarpSlot *slot, int scheduler, const DispatchPort *port) {
    Sim *sim = visit->sim;
    visit->sm->schedulers[scheduler].next_issue = visit->now + sim->gpu.issue_interval;
    note_picks(visit, scheduler_state(visit, scheduler), sim->served[scheduler], bit(slot->number));
    begin_turn(visit, slot, &sim->lines[slot->warp.top.pc]);
    toggle_wants(sim, visit->sm, slot, next_op(sim, slot));
    Cycle held_until = 0;
    for (int order = 0; port; order++) {
        held_until = issue(visit, slot, scheduler, port, order);
        port = order + 1 < sim->gpu.dispatch ? follow_up(*visit, slot, scheduler) : NULL;
    }
    end_turn(visit, slot, held_until);
}

/* Returns whether it may have taken a unit that other schedulers could have used. */
INLINE bool run_scheduler(const SmTick *visit, int index, Set warps, Set *picked) {
    Sim *sim = visit->sim;
    const Scheduler *scheduler = &visit->sm->schedulers[index];
    while (warps && scheduler->next_issue <= visit->now) {
        int number = lowest_bit(pick(visit, &scheduler->policy_state, sim->served[index], warps));
        WarpSlot *slot = warp_slot(sim, visit->sm, number);
        const DispatchPort *port = free_port(visit, next_op(sim, slot), index);
        /* With a common pool, the unit that is free may be another scheduler's. */
        warps &= ~bit(number);
        if (!port)
            continue;
        if (!may_issue_more(sim, &slot->warp))
            break;
        *picked |= bit(number);
        run_warp(visit, slot, index, port);
        return port->pool_step == 0;
    }
    return false;
}

VECTORIZED static void visit_sm(Sim *sim, Sm *sm, Cycle now) {
    const SmTick visit = {sim, sm, now, false};
    int schedulers = (int)sim->gpu.schedulers;
    Set ready = begin_visit(&visit), left = ready, picked = 0;
    for (int turn = 0, scheduler = sm->lead; turn < schedulers && left && !sim->grid.state.outcome;
         turn++) {
        Set own = left & sim->served[scheduler];
        bool took_shared_unit = run_scheduler(&visit, scheduler, own, &picked);
        left &= ~(sim->gpu.warp_pool == POOL_COMMON ? picked : own);
        if (took_shared_unit && left)
            left &= with_free_unit(&visit);
        scheduler = scheduler + 1 < schedulers ? scheduler + 1 : 0;
    }
    sim->chip->counters.issue_slots += count_bits(picked);
    Cycle next = end_picks(&visit, ready, picked) ? now + 1 : next_visit(&visit);
    book_visit(&sim->chip->visits[sm->index / 64], sm->index % 64, next, now);
}

void schedule_sms(Sim *sim, Cycle now) {
    if (sim->uses_fast_path) {
        visit_plain_sms(sim, now);
        return;
    }
    for (int group = 0; group < sim->sm_groups; group++)
        EACH_BIT (member, wheel_take(&sim->chip->visits[group], now))
            visit_sm(sim, &sim->sms[group * 64 + member], now);
}
