/* The main loop of the timed engine, which skips the cycles in which nothing happens. */
#include "timing/block_scheduler.h"
#include "timing/fast/deferred.h"
#include "timing/fast/fast_scheduler.h"
#include "timing/warp_scheduler.h"

#include <assert.h>

static Cycle next_event(const Sim *sim) {
    const LaunchTiming *timing = sim->timing;
    if (timing->blocks_done == sim->blocks)
        return sim_memory_idle(sim);
    Cycle next = timing->next_start;
    for (int sm_group = 0; sm_group < sim->sm_groups; sm_group++) {
        Cycle tick = wheel_next(&timing->ticks[sm_group], timing->now),
              departure = wheel_next(&timing->departures[sm_group], timing->now);
        next = MIN(next, MIN(tick, departure));
    }
    return next;
}

static void run_cycle(Sim *sim, Cycle now) {
    LaunchTiming *timing = sim->timing;
    GridState *grid = &sim->grid.state;
    assert(now >= timing->now);
    grid->now = now;
    if (timing->blocks_done < sim->blocks) {
        block_scheduler_retire(sim, now);
        block_scheduler_start(sim, now);
        (sim->fast.is_enabled ? fast_scheduler_run : warp_scheduler_run)(sim, now);
    }
    timing->now = now + 1;
    if (timing->blocks_done == sim->blocks && sim_memory_idle(sim) <= now)
        grid->outcome = OUTCOME_FINISHED;
    if (grid->outcome)
        sim->device->persistent->clock =
            sim->device_cycle_at_launch + timing->now - (grid->outcome == OUTCOME_FINISHED);
}

void sim_run(Sim *sim, Cycle until, int64_t instructions) {
    LaunchTiming *timing = sim->timing;
    for (int64_t before = timing->counters.instructions;
         !sim_outcome(sim) && timing->counters.instructions - before < instructions;) {
        Cycle now = next_event(sim);
        if (now >= until) {
            timing->now = MAX(timing->now, until);
            break;
        }
        run_cycle(sim, now);
    }
    deferred_flush(sim);
}

void sim_skip_to_block(Sim *sim, int64_t block) {
    assert(sim->timing->now == 0 && block < sim->blocks);
    sim->timing->blocks_started = sim->timing->blocks_done = block;
    sim->timing->solo_end = block + 1;
}

void sim_add_printed(Sim *sim, Printed printed) {
    GridState *state = &sim->grid.state;
    int64_t bytes = MIN(printed.bytes, sim->grid.launch->output_bytes - state->printed);
    if (bytes > 0)
        memcpy(sim->grid.output + state->printed, printed.text, bytes);
    state->printed += bytes;
    state->unprinted += printed.lost + printed.bytes - bytes;
}

static Observer **link_to(Sim *sim, const Observer *observer) {
    Observer **link = &sim->grid.observers;
    while (*link != observer)
        link = &(*link)->next;
    return link;
}

void sim_observe(Sim *sim, Observer *observer) {
    observer->next = NULL;
    *link_to(sim, NULL) = observer;
}

void sim_stop_observing(Sim *sim, Observer *observer) {
    *link_to(sim, observer) = observer->next;
}

Cycle sim_cycle(const Sim *sim) {
    return sim->timing->now - 1;
}
Outcome sim_outcome(const Sim *sim) {
    return sim->grid.state.outcome;
}
int64_t sim_instructions(const Sim *sim) {
    return sim->timing->counters.instructions;
}
const char *sim_message(const Sim *sim) {
    return sim->grid.state.message.text;
}
int sim_stopped_at(const Sim *sim) {
    return sim->grid.state.stopped_at;
}

Printed sim_printed(const Sim *sim) {
    return grid_printed(&sim->grid);
}

double sim_progress(const Sim *sim) {
    double blocks = (double)sim->timing->blocks_done / (double)sim->blocks;
    return MAX(blocks, (double)sim_instructions(sim) / (double)sim->max_instructions);
}

const Launch *sim_launch(const Sim *sim) {
    return sim->grid.launch;
}
Device *sim_device(const Sim *sim) {
    return sim->device;
}
