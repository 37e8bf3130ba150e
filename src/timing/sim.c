/* The main loop of the timed engine, which skips the cycles in which nothing happens. */
#include "timing/block_scheduler.h"
#include "timing/fast/deferred.h"
#include "timing/fast/fast_scheduler.h"
#include "timing/warp_scheduler.h"

#include <assert.h>

static Cycle next_event(const Sim *sim) {
    const ChipState *chip = sim->chip;
    if (chip->blocks_done == sim->blocks)
        return sim_memory_idle(sim);
    Cycle next = chip->next_start;
    for (int sm_group = 0; sm_group < sim->sm_groups; sm_group++) {
        Cycle tick = wheel_next(&chip->ticks[sm_group], chip->now),
              departure = wheel_next(&chip->departures[sm_group], chip->now);
        next = MIN(next, MIN(tick, departure));
    }
    return next;
}

static void run_cycle(Sim *sim, Cycle now) {
    ChipState *chip = sim->chip;
    GridState *grid = &sim->grid.state;
    assert(now >= chip->now);
    grid->now = now;
    if (chip->blocks_done < sim->blocks) {
        block_scheduler_retire(sim, now);
        block_scheduler_start(sim, now);
        (sim->fast.is_enabled ? fast_scheduler_run : warp_scheduler_run)(sim, now);
    }
    chip->now = now + 1;
    if (chip->blocks_done == sim->blocks && sim_memory_idle(sim) <= now)
        grid->outcome = OUTCOME_FINISHED;
    if (grid->outcome)
        sim_end_at(sim, chip->now - (grid->outcome == OUTCOME_FINISHED));
}

void sim_run(Sim *sim, Cycle until, int64_t instructions) {
    ChipState *chip = sim->chip;
    for (int64_t before = chip->counters.instructions;
         !sim_outcome(sim) && chip->counters.instructions - before < instructions;) {
        Cycle now = next_event(sim);
        if (now >= until) {
            chip->now = MAX(chip->now, until);
            break;
        }
        run_cycle(sim, now);
    }
    deferred_flush(sim);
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
    return sim->chip->now - 1;
}
Outcome sim_outcome(const Sim *sim) {
    return sim->grid.state.outcome;
}
int64_t sim_instructions(const Sim *sim) {
    return sim->chip->counters.instructions;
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
    double blocks = (double)sim->chip->blocks_done / (double)sim->blocks;
    return MAX(blocks, (double)sim_instructions(sim) / (double)sim->max_instructions);
}

void sim_end_at(Sim *sim, Cycle cycles) {
    sim->device->state->clock = sim->start_clock + cycles;
}

const Launch *sim_launch(const Sim *sim) {
    return sim->grid.launch;
}
Device *sim_device(const Sim *sim) {
    return sim->device;
}
