/* A run as it stood after some cycle, to go back to. Global memory is a fork, so at first it costs
 * nothing; the device's `saved_bytes` grow as the run goes on to overwrite it. */
#pragma once

#include "base/pages.h"
#include "timing/sim.h"

typedef struct {
    GridState grid;
    Pages state, device;
    Fork *memory;
} Snapshot;

/* The bytes that taking one has to look through. */
size_t snapshot_span(const Sim *sim);
/* What it takes, but for the pages of global memory that it holds. */
size_t snapshot_bytes(const Snapshot *snapshot, const Sim *sim);
/* Both return false, and change nothing, if the host had no room. */
bool snapshot_take(Snapshot *snapshot, Sim *sim);
bool snapshot_restore(const Snapshot *snapshot, Sim *sim);
void snapshot_free(Snapshot *snapshot, Sim *sim);
