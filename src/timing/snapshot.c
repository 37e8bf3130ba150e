#include "timing/snapshot.h"

#include "timing/state.h"

size_t snapshot_span(const Sim *sim) {
    return sim->state_bytes + sim->device->state_bytes;
}

/* Before cycle 0 the state can be made anew, and so can a device that has run nothing. That spares
 * the first screen a look through both. */
static size_t state_span(const Sim *sim) {
    return sim->gpu->now > 0 ? sim->state_bytes : 0;
}
static size_t device_span(const Sim *sim) {
    return sim->gpu->now > 0 || sim->epoch > 0 ? sim->device->state_bytes : 0;
}

size_t snapshot_bytes(const Snapshot *snapshot, const Sim *sim) {
    return fork_bytes(&sim->device->memory) + snapshot->state.size + snapshot->device.size;
}

bool snapshot_take(Snapshot *snapshot, Sim *sim) {
    *snapshot = (Snapshot){.grid = sim->grid.state, .memory = memory_fork(&sim->device->memory)};
    if (snapshot->memory && pages_save(&snapshot->state, sim->state, state_span(sim)) &&
        pages_save(&snapshot->device, (const uint8_t *)sim->device->state, device_span(sim)))
        return true;
    snapshot_free(snapshot, sim);
    return false;
}

bool snapshot_restore(const Snapshot *snapshot, Sim *sim) {
    if (!memory_restore(&sim->device->memory, snapshot->memory))
        return false;
    sim->grid.state = snapshot->grid;
    pages_restore(&snapshot->device, (uint8_t *)sim->device->state, sim->device->state_bytes);
    pages_restore(&snapshot->state, sim->state, sim->state_bytes);
    if (snapshot->state.size == 0)
        start_state(sim);
    return true;
}

void snapshot_free(Snapshot *snapshot, Sim *sim) {
    pages_free(&snapshot->state);
    pages_free(&snapshot->device);
    fork_free(&sim->device->memory, snapshot->memory);
    snapshot->memory = NULL;
}
