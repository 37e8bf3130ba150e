/* A snapshot of a timed run after some cycle, to go back to. Global memory is kept by copy on
 * write, so at first it costs nothing; the device's `saved_bytes` grow as the run goes on to
 * overwrite it. */
#pragma once

#include "base/compressed_copy.h"
#include "timing/sim.h"

typedef struct {
    GridState grid;
    CompressedCopy state, device;
    MemorySnapshot *memory;
} SimSnapshot;

/* The bytes that taking a snapshot has to look through. */
size_t sim_snapshot_bytes_to_scan(const Sim *sim);
/* The size of a snapshot, without the pages of global memory that it holds. */
size_t sim_snapshot_bytes(const SimSnapshot *snapshot, const Sim *sim);
/* Taking and restoring return false, and change nothing, if the host has no room. */
bool sim_snapshot_take(SimSnapshot *snapshot, Sim *sim);
bool sim_snapshot_restore(const SimSnapshot *snapshot, Sim *sim);
void sim_snapshot_free(SimSnapshot *snapshot, Sim *sim);
