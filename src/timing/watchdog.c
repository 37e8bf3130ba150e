#include "timing/watchdog.h"

#include "simt/control/deadlock.h"

static bool all_are_stuck(const Sim *sim) {
    LaunchTiming *chip = sim->timing;
    for (int checked = 0; checked < sim->gpu.sms; checked++) {
        const Sm *sm = &sim->sms[chip->last_live_sm];
        if (sm->block_count < sim->block_slot_count && chip->blocks_started < sim->blocks)
            return false;
        for (int age = 0; age < sm->block_count; age++)
            if (!deadlock_block_is_stuck(&sm->block_slots[sm->blocks_by_age[age]].block))
                return false;
        chip->last_live_sm = (chip->last_live_sm + 1) % (int)sim->gpu.sms;
    }
    return true;
}

void watchdog_check(Sim *sim, const Warp *latest) {
    /* A block that runs alone may be waiting for the blocks after it. */
    if (sim->timing->solo_end) {
        sim->timing->solo_end = 0;
        sim->timing->next_start = sim->grid.state.now + 1;
    }
    if (!all_are_stuck(sim))
        return;
    const Warp *culprit = latest;
    int64_t waiting = sim->blocks - sim->timing->blocks_started;
    for (const Sm *sm = sim->sms; sm < sim->sms + sim->gpu.sms; sm++)
        EACH_BIT (number, sm->resident)
            culprit =
                deadlock_likelier_culprit(culprit, &warp_slot(sim, sm, number)->warp, waiting);
    deadlock_report_spinning(culprit, waiting);
}
