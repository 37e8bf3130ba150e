/* Divergence: the stack of paths that the lanes of a warp follow.
 *
 * A path whose lanes also belong to paths above it is a join, where they wait for each other.
 * Under `stack` only the top path ever runs. Under `independent` the order is the same until the
 * top one cannot go on; then another takes its turn, and lanes may leave a join without the rest.
 */
#pragma once

#include "sim/state.h"

void diverge(const Seat *seat, const Op *op, Set taken);
/* After the top path has moved: rejoins, and finds lanes that can run. */
void settle_paths(const Seat *seat);
/* Under `independent`: lets other lanes run in place of the top path, which is getting nowhere. */
void yield_path(const Seat *seat);
void leave_barrier(const Seat *seat);
/* The lanes that have instructions left. */
Set live_lanes(const Seat *seat);
/* The lanes that an instruction's member mask names for one lane; all, if it has none. */
Set member_lanes(const Seat *seat, const Op *op, int lane);
