/* A block's barriers. barriers.c explains them. */
#pragma once

#include "simt/warp.h"

/* The lanes have issued bar.sync, bar.red or bar.arrive. */
void barrier_execute(Warp *warp, const Op *op, Set lanes);

/* For a warp that is blocked, or has run out of instructions. Returns the warps of its block that
 * a barrier has let go, which can include itself. */
Set barrier_warp_stops(Warp *warp);
