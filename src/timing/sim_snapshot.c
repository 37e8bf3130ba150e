#include "timing/sim_snapshot.h"

#include "timing/state.h"

size_t sim_snapshot_bytes_to_scan(const Sim *sim) {
    return sim->launch_state_bytes + sim->device->persistent_bytes;
}

/* Before cycle 0 nothing need be saved: the state can be made anew, and so can a device that has
 * run nothing. So the visualizer draws its first frame without scanning either. */
static size_t launch_bytes_to_scan(const Sim *sim) {
    return sim->timing->now > 0 || sim->timing->solo_end ? sim->launch_state_bytes : 0;
}
static size_t device_bytes_to_scan(const Sim *sim) {
    return sim->timing->now > 0 || sim->device_cycle_at_launch > 0 ? sim->device->persistent_bytes
                                                                   : 0;
}

size_t sim_snapshot_bytes(const SimSnapshot *snapshot, const Sim *sim) {
    return memory_snapshot_bytes(&sim->device->memory) + snapshot->state.size +
           snapshot->device.size;
}

bool sim_snapshot_take(SimSnapshot *snapshot, Sim *sim) {
    *snapshot =
        (SimSnapshot){.grid = sim->grid.state, .memory = memory_snapshot(&sim->device->memory)};
    if (snapshot->memory &&
        compressed_copy_save(&snapshot->state, sim->launch_state, launch_bytes_to_scan(sim)) &&
        compressed_copy_save(&snapshot->device, (const uint8_t *)sim->device->persistent,
                             device_bytes_to_scan(sim)))
        return true;
    sim_snapshot_free(snapshot, sim);
    return false;
}

bool sim_snapshot_restore(const SimSnapshot *snapshot, Sim *sim) {
    if (!memory_restore(&sim->device->memory, snapshot->memory))
        return false;
    sim->grid.state = snapshot->grid;
    compressed_copy_restore(&snapshot->device, (uint8_t *)sim->device->persistent,
                            sim->device->persistent_bytes);
    compressed_copy_restore(&snapshot->state, sim->launch_state, sim->launch_state_bytes);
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
