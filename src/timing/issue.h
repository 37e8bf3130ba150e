/* What happens when a scheduler issues from a warp: the step itself, its cost, and the counts. */
#pragma once

#include "simt/execute_inline.h"
#include "timing/control_bits.h"
#include "timing/scoreboard.h"
#include "timing/sm_tick.h"
#include "timing/variable_costs.h"
#include "timing/watchdog.h"

/* The warp waits at the barrier or has no instruction left, which may let others of its block go
 * on, or let the block leave. */
void suspend(Sim *sim, Sm *sm, WarpSlot *slot, Cycle now);
void report_issue(SmTick visit, const WarpSlot *slot, IssueEvent *issue);

/* Holds the pool's first free instance, and returns which of the SM's that is, or -1 for no unit.
 */
INLINE int hold_unit(const SmTick *visit, const DispatchPort *port, int scheduler, int64_t hold) {
    Sim *sim = visit->sim;
    if (port->count == 0)
        return -1;
    int first = port->first_instance + port->pool_step * scheduler * port->count, chosen = 0;
    Cycle earliest = visit->now + hold;
    if (!visit->uses_fast_path && port->count > 1) {
        Cycle *free_at = sim->instance_free + (size_t)visit->sm->index * sim->instances + first;
        while (free_at[chosen] > visit->now)
            chosen++;
        free_at[chosen] = earliest;
        for (int i = 0; i < port->count; i++)
            earliest = MIN(earliest, free_at[i]);
    }
    visit->sm->pool_free[pool_of(port, scheduler)] = earliest;
    sim->chip->counters.pipe_busy_cycles[port->unit] += hold;
    return first + chosen;
}

INLINE void note_yield(SchedulerState *policy_state, const WarpSlot *slot, bool yields) {
    Set yielding = (Set)yields << slot->number;
    policy_state->yielding = (policy_state->yielding & ~bit(slot->number)) | yielding;
    policy_state->greedy_warp &= ~yielding;
}

/* Says when the unit is done with the instruction, and when the results are usable. */
INLINE void await_issued(const SmTick *visit, WarpSlot *slot, const Op *op, int scheduler,
                         const Accesses *accesses, IssueCost *cost) {
    note_latest(slot, STALL_CONTROL, visit->now + cost->hold);
    if (op->is_sass) {
        follow_control(visit->sim, visit->sm, slot, op, accesses, cost);
        note_yield(scheduler_state(visit, scheduler), slot, op->instruction->control.yields);
    } else {
        await_results(slot, op, cost->wait, cost->ready);
    }
}

INLINE void count_issue(LineCounts *line, Set lanes) {
    line->issued++;
    line->threads += count_bits(lanes);
}

/* Issues the warp's next instruction to a unit, and returns how long that holds the warp. */
INLINE Cycle issue(const SmTick *visit, WarpSlot *slot, int scheduler, const DispatchPort *port,
                   int order) {
    Sim *sim = visit->sim;
    SimtEntry path = slot->warp.top;
    const Op *op = next_op(sim, slot);
    Accesses accesses;
    MemoryResponse responses[MAX_ACCESSES];
    StepResult step = warp_execute(&slot->warp, op, &accesses);
    IssueCost cost = {port->hold, visit->now + port->latency, STALL_RESULT};
    if (op->effects & MEMORY_REQUEST)
        cost = op->action == DO_ACCESS && !(op->effects & MBARRIER)
                   ? time_accesses(sim, visit->sm, slot, op, &accesses, port->hold, responses)
                   : time_rare_accesses(sim, visit->sm, slot, op, step.enabled, &accesses,
                                        port->hold, responses);
    else if (port->varies && op->action != DO_COMPUTE && op->action != DO_NOTHING)
        cost = varying_cost(sim, slot, op, port, &accesses);
    if (step.spins)
        check_for_deadlock(sim, &slot->warp);
    bool branches = op->effects & BRANCHES;
    /* Machine code fetches ahead, so only a jump costs more than its stall count. */
    if (op->is_sass && branches && !step.enabled)
        cost.ready = visit->now + 1;
    int instance = hold_unit(visit, port, scheduler, cost.hold);
    await_issued(visit, slot, op, scheduler, &accesses, &cost);
    sim->chip->counters.instructions++;
    count_issue(&sim->lines[path.pc], branches ? path.lanes : step.enabled);
    if (UNLIKELY(sim->grid.observers))
        report_issue(
            *visit, slot,
            &(IssueEvent){.ready = cost.ready,
                          .initiation_interval = cost.hold,
                          .scheduler = scheduler,
                          .pc = path.pc,
                          .order = order,
                          .unit = instance < 0 ? -1 : port->unit,
                          .instance = instance,
                          .lanes = path.lanes,
                          .enabled = step.enabled,
                          .diverged = branches && step.enabled && step.enabled != path.lanes,
                          .request_count = op->effects & MEMORY_REQUEST ? accesses.count : 0,
                          .accesses = accesses.items,
                          .responses = responses});
    return branches ? cost.ready : visit->now + 1;
}

INLINE bool may_issue_more(const Sim *sim, const Warp *warp) {
    if (sim->chip->counters.instructions < sim->max_instructions)
        return true;
    warp_stop_at_limit(warp);
    return false;
}

/* The scheduler has picked the warp. */
INLINE void begin_turn(const SmTick *visit, WarpSlot *slot, LineCounts *line) {
    assert(wake_time(slot) <= visit->now);
    *stalls(line, STALL_REASONS) += visit->now - wake_time(slot);
    slot->since = visit->now + 1;
}

INLINE void end_turn(const SmTick *visit, WarpSlot *slot, Cycle held_until) {
    slot->held_by = slot->warp.blocked ? STATE_BARRIER : STATE_BRANCH;
    if (slot->warp.blocked) {
        slot->until[STALL_CONTROL] = NEVER;
    } else {
        prepare_warp(visit->sim, visit->sm, slot, held_until, visit->now, visit->uses_fast_path);
        if (is_running(visit->sim, slot))
            return;
    }
    suspend(visit->sim, visit->sm, slot, visit->now);
}
