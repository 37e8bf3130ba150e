/* The numbered barriers at which the warps of a block wait for each other. barriers.c explains
 * them. */
#pragma once

#include "simt/warp.h"

/* Records that the lanes have issued bar.sync, bar.red or bar.arrive. */
void barrier_execute(Warp *warp, const LoweredOp *op, Bitmask lanes);

/* The timed and the functional engine call this when a warp has blocked at a barrier or has run out
 * of instructions. Returns the warps of the block that a barrier has released, which can include
 * this warp. */
Bitmask barrier_warp_stops(Warp *warp);
