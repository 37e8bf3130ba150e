/* Warp collectives: shfl, vote, match, redux, elect and bar.warp. collectives.c explains how
 * divergent lanes meet for them. */
#pragma once

#include "simt/control/exchanges.h"
#include "simt/op_handlers.h"

void collective_execute(Warp *warp, const LoweredOp *op, Bitmask enabled);
/* Called when the active lanes have reached a .sync instruction. If some lanes of its member mask
 * are elsewhere, the active lanes start to wait. */
void collective_arrive(Warp *warp);
/* Gives their results to the waiting lanes whose members have all arrived. Returns the lanes that
 * the active lanes still wait for. */
Bitmask collective_complete(Warp *warp);
/* Returns the lanes that a lane in Warp.at_sync still waits for. */
Bitmask collective_missing_lanes(const Warp *warp, int lane);
/* SASS's BREAK takes the lanes out of a convergence barrier, so that the other lanes no longer wait
 * for them at their BSYNC. */
OpHandler collective_break;
/* SASS's R2UR gives all active lanes the value of the first enabled lane. Its second result is true
 * in a lane whose own value differs, or whose second source is true. */
OpHandler collective_r2ur;
/* Lets the lanes that wait at the innermost BSYNC go on. Returns false if no lane waits at a
 * BSYNC. */
bool collective_abandon_bsync(Warp *warp);
