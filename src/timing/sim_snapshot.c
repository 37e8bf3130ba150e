#include "timing/sim_snapshot.h"

#include "timing/state.h"

size_t sim_snapshot_span(const Sim *sim) {
    return sim->state_bytes + sim->device->state_bytes;
}

/* Before cycle 0 nothing need be saved: the state can be made anew, and so can a device that has
 * run nothing. That spares the first screen a look through both. */
static size_t state_span(const Sim *sim) {
    return sim->chip->now > 0 ? sim->state_bytes : 0;
}
static size_t device_span(const Sim *sim) {
    return sim->chip->now > 0 || sim->start_clock > 0 ? sim->device->state_bytes : 0;
}

size_t sim_snapshot_bytes(const SimSnapshot *snapshot, const Sim *sim) {
    return memory_snapshot_bytes(&sim->device->memory) + snapshot->state.size +
           snapshot->device.size;
}

bool sim_snapshot_take(SimSnapshot *snapshot, Sim *sim) {
    *snapshot =
        (SimSnapshot){.grid = sim->grid.state, .memory = memory_snapshot(&sim->device->memory)};
    if (snapshot->memory && compressed_copy_save(&snapshot->state, sim->state, state_span(sim)) &&
        compressed_copy_save(&snapshot->device, (const uint8_t *)sim->device->state,
                             device_span(sim)))
        return true;
    sim_snapshot_free(snapshot, sim);
    return false;
}

bool sim_snapshot_restore(const SimSnapshot *snapshot, Sim *sim) {
    if (!memory_restore(&sim->device->memory, snapshot->memory))
        return false;
    sim->grid.state = snapshot->grid;
    compressed_copy_restore(&snapshot->device, (uint8_t *)sim->device->state,
                            sim->device->state_bytes);
    compressed_copy_restore(&snapshot->state, sim->state, sim->state_bytes);
    if (snapshot->state.size == 0)
        sim_reset_state(sim);
    return true;
}

void sim_snapshot_free(SimSnapshot *snapshot, Sim *sim) {
    compressed_copy_free(&snapshot->state);
    compressed_copy_free(&snapshot->device);
    memory_snapshot_free(&sim->device->memory, snapshot->memory);
    snapshot->memory = NULL;
}
