/* The loop over the cycles in which something happens. */
#include "timing/blocks.h"
#include "timing/fast/deferred.h"
#include "timing/scheduler.h"

#include <assert.h>

const char *const STATE_NAMES[STATE_COUNT] = {
#define X(id, name, meaning) #name,
    WARP_STATES(X)
#undef X
};

const char *const STATE_MEANINGS[STATE_COUNT] = {
#define X(id, name, meaning) meaning,
    WARP_STATES(X)
#undef X
};

static Cycle next_event(const Sim *sim) {
    const Gpu *gpu = sim->gpu;
    if (gpu->blocks_done == sim->blocks)
        return memory_idle(sim);
    Cycle next = gpu->next_start;
    for (int group = 0; group < sim->sm_groups; group++) {
        Cycle visit = calendar_next(&gpu->visits[group], gpu->now),
              departure = calendar_next(&gpu->departures[group], gpu->now);
        next = MIN(next, MIN(visit, departure));
    }
    return next;
}

static void run_cycle(Sim *sim, Cycle now) {
    Gpu *gpu = sim->gpu;
    GridState *grid = &sim->grid.state;
    assert(now >= gpu->now);
    grid->now = now;
    if (gpu->blocks_done < sim->blocks) {
        retire_blocks(sim, now);
        start_blocks(sim, now);
        schedule_sms(sim, now);
    }
    gpu->now = now + 1;
    if (gpu->blocks_done == sim->blocks && memory_idle(sim) <= now)
        grid->outcome = OUTCOME_FINISHED;
    if (grid->outcome)
        sim->device->state->clock = sim->epoch + gpu->now - (grid->outcome == OUTCOME_FINISHED);
}

void sim_run(Sim *sim, Cycle until, int64_t instructions) {
    Gpu *gpu = sim->gpu;
    for (int64_t before = gpu->counters.instructions;
         !sim_outcome(sim) && gpu->counters.instructions - before < instructions;) {
        Cycle now = next_event(sim);
        if (now >= until) {
            gpu->now = MAX(gpu->now, until);
            break;
        }
        run_cycle(sim, now);
    }
    settle_deferred(sim);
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
    return sim->gpu->now - 1;
}
Outcome sim_outcome(const Sim *sim) {
    return sim->grid.state.outcome;
}
int64_t sim_instructions(const Sim *sim) {
    return sim->gpu->counters.instructions;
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
    double blocks = (double)sim->gpu->blocks_done / (double)sim->blocks;
    return MAX(blocks, (double)sim_instructions(sim) / (double)sim->max_instructions);
}

const Launch *sim_launch(const Sim *sim) {
    return sim->grid.launch;
}
Device *sim_device(const Sim *sim) {
    return sim->device;
}
