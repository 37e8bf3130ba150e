/* The timed engine: what a launch does, cycle by cycle, under the rules of docs/timing.md.
 * It never prints, reads a clock or keeps global state, so runs can stand side by side. */
#pragma once

#include "timing/setup.h"
#include "timing/totals.h"

/* The caller keeps owning the observer. Observers hear of an event in the order in which they were
 * added. */
void sim_observe(Sim *sim, Observer *observer);
void sim_stop_observing(Sim *sim, Observer *observer);

/* Before cycle 0, counts the blocks before `block` as done, because the caller has run them with no
 * clock. `block` then runs alone, and the rest of the grid after it. */
void sim_skip_to_block(Sim *sim, int64_t block);
/* Adds what such blocks have printed to the run's own output. */
void sim_add_printed(Sim *sim, Printed printed);

/* Runs the cycles before `until`, but stops after the cycle in which `instructions` more warp
 * instructions have issued. */
void sim_run(Sim *sim, Cycle until, int64_t instructions);
/* The last cycle that has run: -1 at first, and at the end of a run that finishes, `cycles`. */
Cycle sim_cycle(const Sim *sim);
Outcome sim_outcome(const Sim *sim);
int64_t sim_instructions(const Sim *sim);
/* Why the run did not finish, with the thread and the line. */
const char *sim_message(const Sim *sim);
/* The pc at which the run stopped, if it did not finish. */
int sim_stopped_at(const Sim *sim);
Printed sim_printed(const Sim *sim);
/* A guess at how much of the run is done, from 0 to 1. */
double sim_progress(const Sim *sim);
const Launch *sim_launch(const Sim *sim);
Device *sim_device(const Sim *sim);
