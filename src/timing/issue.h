/* What happens when a scheduler issues from a warp: the instruction executes, occupies a pipe,
 * reserves its results in the scoreboard, and is counted. */
#pragma once

#include "simt/control/delay_loops.h"
#include "simt/execute_inline.h"
#include "timing/control_bits_inline.h"

#include "timing/variable_costs.h"
#include "timing/watchdog.h"

/* For a warp that has come to a block barrier or has no instruction left. That may let other warps
 * of its block go on, or let the block leave. */
void issue_suspend_warp(Sim *sim, Sm *sm, WarpSlot *slot, Cycle now);
/* Completes the event, and tells the observers of it. */
void issue_notify(SmTick tick, const WarpSlot *slot, IssueEvent *issue);

/* Occupies the first free instance of a pipe group for an initiation interval, and returns which
 * instance that is. `instance_free` is used only by a group of several instances. */
INLINE int issue_occupy_group(const SmTick *tick, size_t group, Cycle *instance_free, int instances,
                              int64_t interval) {
    int chosen = 0;
    Cycle earliest = tick->now + interval;
    if (instances > 1) {
        while (instance_free[chosen] > tick->now)
            chosen++;
        instance_free[chosen] = earliest;
        for (int i = 0; i < instances; i++)
            earliest = MIN(earliest, instance_free[i]);
    }
    tick->sm->group_free_at[group] = earliest;
    return chosen;
}

INLINE void issue_count_pipe_use(const Sim *sim, int pipe, int64_t cycles) {
    sim->timing->counters.pipe_busy_cycles[pipe] += cycles;
}

/* Occupies the port's pipe, and returns which of the SM's instances it took, or -1 if the port has
 * no pipe. */
INLINE int issue_occupy_pipe(const SmTick *tick, const DispatchPort *port, int scheduler,
                             int64_t interval) {
    const Sim *sim = tick->sim;
    if (port->count == 0)
        return -1;
    int first = port->first_instance + port->is_per_scheduler * scheduler * port->count;
    issue_count_pipe_use(sim, port->pipe, interval);
    return first +
           issue_occupy_group(tick, pipe_group_of(port, scheduler),
                              sim->instance_free + (size_t)tick->sm->index * sim->instances + first,
                              tick->uses_fast_path ? 1 : port->count, interval);
}

/* Records when the pipe is done with the instruction, and when the results are usable. */
INLINE void issue_record_results(const SmTick *tick, WarpSlot *slot, const LoweredOp *op,
                                 int scheduler, const Accesses *accesses, IssueCost *cost) {
    scoreboard_note_latest(slot, STALL_CONTROL, tick->now + cost->interval);
    if (op->is_sass)
        control_bits_apply(tick, slot, scheduler, op->instruction->control, op->dependences[0],
                           constant_cache_offset(tick->sim, op, accesses), cost);
    else
        scoreboard_reserve_results(slot, op, cost->reason, cost->ready);
}

INLINE void issue_count(LineCounts *line, int64_t warps, int64_t threads) {
    line->issued += warps;
    line->threads += threads;
}

/* Issues the warp's next instruction to a pipe. `order` counts the warp's earlier instructions of
 * this cycle. Returns the cycle until which a branch or a fence stalls the warp, or else the next
 * cycle. */
INLINE Cycle issue_instruction(const SmTick *tick, WarpSlot *slot, int scheduler,
                               const DispatchPort *port, int order) {
    Sim *sim = tick->sim;
    SimtEntry active = slot->warp.top;
    const LoweredOp *op = warp_slot_next_op(sim, slot);
    Accesses accesses;
    MemoryResponse responses[MAX_ACCESSES];
    NOTIFY(sim->grid.observers, step, &slot->warp, op);
    StepResult step = warp_execute(&slot->warp, op, &accesses);
    IssueCost cost = issue_cost_fixed(port->interval, port->latency, tick->now);
    if (op->effects & MEMORY_REQUEST)
        cost =
            op->action == DO_ACCESS && !(op->effects & MBARRIER)
                ? lsu_time_accesses(sim, tick->sm, slot, op, &accesses, port->interval, responses)
                : lsu_time_other_accesses(sim, tick->sm, slot, op, step.enabled, &accesses,
                                          port->interval, responses);
    else if (port->cost_varies && op->action != DO_COMPUTE && op->action != DO_NOTHING)
        cost = variable_cost_of(sim, tick->sm, slot, op, port, &accesses);
    if (step.spins)
        watchdog_check(sim, &slot->warp);
    bool branches = op->effects & BRANCHES;
    /* SASS is fetched ahead, so only a taken branch costs more than its stall count. */
    if (op->is_sass && branches && !step.enabled)
        cost.ready = tick->now + 1;
    int instance = issue_occupy_pipe(tick, port, scheduler, cost.interval);
    issue_record_results(tick, slot, op, scheduler, &accesses, &cost);
    sim->timing->counters.instructions++;
    issue_count(&sim->lines[active.pc], 1, count_bits(branches ? active.lanes : step.enabled));
    if (UNLIKELY(sim->grid.observers))
        issue_notify(
            *tick, slot,
            &(IssueEvent){.ready = cost.ready,
                          .initiation_interval = cost.interval,
                          .scheduler = scheduler,
                          .pc = active.pc,
                          .order = order,
                          .pipe = instance < 0 ? -1 : port->pipe,
                          .instance = instance,
                          .lanes = active.lanes,
                          .enabled = step.enabled,
                          .diverged = branches && step.enabled && step.enabled != active.lanes,
                          .request_count = op->effects & MEMORY_REQUEST ? accesses.count : 0,
                          .accesses = accesses.items,
                          .responses = responses});
    bool fences = UNLIKELY(op->action == DO_NOTHING) && sim->gpu.fence_cycles && step.enabled &&
                  is_gpu_fence(op->instruction);
    slot->control_state = fences ? STATE_MEMORY : STATE_BRANCH;
    if (UNLIKELY(op->ends_delay_loop)) {
        Cycle wake = delay_loop_wake_time(&slot->warp, op, step.enabled, true);
        cost.ready = MAX(cost.ready, wake);
    }
    return fences ? lsu_time_fence(sim, tick->sm, slot) : branches ? cost.ready : tick->now + 1;
}

/* Returns false, and ends the run, once the limit on instructions is reached. */
INLINE bool issue_within_limit(const Sim *sim, const Warp *warp) {
    if (sim->timing->counters.instructions < sim->max_instructions)
        return true;
    warp_stop_at_limit(warp);
    return false;
}

/* A scheduler has picked the warp, which ends its stall for a pipe or a scheduler. */
INLINE void issue_begin_turn(const SmTick *tick, WarpSlot *slot, LineCounts *line) {
    assert(scoreboard_wake_time(slot) <= tick->now);
    *stall_counter(line, STALL_REASONS) += tick->now - scoreboard_wake_time(slot);
    slot->waiting_since = tick->now + 1;
}

/* The warp has issued all that it will in this cycle, and begins to wait. */
INLINE void issue_end_turn(const SmTick *tick, WarpSlot *slot, Cycle control_until) {
    if (slot->warp.blocked) {
        slot->control_state = STATE_BARRIER;
        slot->until[STALL_CONTROL] = NEVER;
    } else {
        scoreboard_await_next_op(tick->sim, tick->sm, slot, control_until, tick->now,
                                 tick->uses_fast_path);
        if (warp_slot_has_instructions(tick->sim, slot))
            return;
    }
    issue_suspend_warp(tick->sim, tick->sm, slot, tick->now);
}
