#include "timing/watchdog.h"

#include "simt/control/deadlock.h"

static bool all_are_stuck(const Sim *sim) {
    Gpu *gpu = sim->gpu;
    for (int checked = 0; checked < sim->machine.sms; checked++) {
        const Sm *sm = &sim->sms[gpu->suspect];
        if (sm->block_count < sim->block_slot_count && gpu->blocks_started < sim->blocks)
            return false;
        for (int age = 0; age < sm->block_count; age++)
            if (!block_is_stuck(&sm->block_slots[sm->by_age[age]].block))
                return false;
        gpu->suspect = (gpu->suspect + 1) % (int)sim->machine.sms;
    }
    return true;
}

void check_for_deadlock(Sim *sim, const Warp *latest) {
    if (!all_are_stuck(sim))
        return;
    const Warp *culprit = latest;
    int64_t waiting = sim->blocks - sim->gpu->blocks_started;
    for (const Sm *sm = sim->sms; sm < sim->sms + sim->machine.sms; sm++)
        EACH_BIT (number, sm->resident)
            culprit = likelier_culprit(culprit, &warp_slot(sim, sm, number)->warp, waiting);
    report_spinning(culprit, waiting);
}
