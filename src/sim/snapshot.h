/* Checkpoints. Global memory costs only the pages that the kernel has written. */
#pragma once

#include "base/pages.h"
#include "sim/sim.h"

typedef struct {
    Pages state, global;
} Snapshot;

/* The bytes that taking one has to look through, and those that it would keep. */
size_t snapshot_span(const Sim *sim);
size_t snapshot_measure(const Sim *sim);
Snapshot snapshot_take(const Sim *sim);
/* A null snapshot stands for the start of the run. */
void snapshot_restore(Sim *sim, const Snapshot *snapshot);
void snapshot_free(Snapshot *snapshot);
