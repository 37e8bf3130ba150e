/* The counts at any moment of a run: what the counters hold, plus the waits that are under way. */
#include "sim/waits.h"

#include <stdlib.h>

static void add_open_counts(const Sim *sim, int index, Totals *totals, LineCounts *lines) {
    const Sm *sm = &sim->sms[index];
    Cycle end = totals->cycles;
    totals->counters.ready += count_bits(sm->ready) * (end - sm->visited);
    if (sm->block_count)
        totals->counters.sm_cycles += end - sm->busy_since;
    EACH_BIT (slot, sm->resident) {
        Seat seat = seat_at(sim, index, slot, end);
        count_open_waits(&seat, end, lines);
    }
    for (int unit = 0; unit < sim->machine.unit_count; unit++) {
        const Choice *plan = &sim->plans[unit];
        const Cycle *free_at =
            plan->count == 1
                ? sm->pool_free + plan->first_pool
                : sim->instance_free + (size_t)index * sim->instances + plan->first_instance;
        for (int i = 0; i < unit_instances(&sim->machine, unit); i++)
            totals->counters.unit_held[unit] -= MAX(0, free_at[i] - end);
    }
}

Totals sim_totals(const Sim *sim, LineCounts *lines) {
    const Gpu *gpu = sim->gpu;
    Totals totals = {.outcome = gpu->outcome,
                     .cycles = gpu->now - (gpu->outcome == OUTCOME_FINISHED),
                     .counters = gpu->counters,
                     .blocks_started = gpu->blocks_started,
                     .blocks_done = gpu->blocks_done};
    LineCounts *own = lines ? NULL : allocate(sim->code.length, sizeof *own);
    lines = memcpy(lines ? lines : own, sim->lines, sim->code.length * sizeof *lines);
    for (int sm = 0; sm < sim->machine.sms; sm++)
        add_open_counts(sim, sm, &totals, lines);
    for (int pc = 0; pc < sim->code.length; pc++) {
        totals.thread_instructions += lines[pc].threads;
        for (int state = STATE_BARRIER; state <= STATE_UNIT; state++)
            totals.states[state] += lines[pc].waits[state - STATE_BARRIER];
    }
    totals.states[STATE_ISSUING] = totals.counters.issue_slots;
    totals.states[STATE_READY] = totals.counters.ready;
    totals.states[STATE_UNIT] -= totals.counters.ready;
    for (int state = 0; state < STATE_COUNT; state++)
        totals.warp_cycles += totals.states[state];
    free(own);
    return totals;
}
