/* shfl, vote, match, redux, elect and bar.warp. exchange.c explains how lanes meet for them. */
#pragma once

#include "simt/memory/load_store.h"

void collective_execute(Warp *warp, const Op *op, Set enabled);
/* The running path has come to a .sync instruction. If members are elsewhere, it waits. */
void collective_arrive(Warp *warp);
/* Gives their results to the parked lanes whose members have all come. Returns the lanes that the
 * running path still waits for. */
Set collective_complete(Warp *warp);
/* The lanes that a parked lane waits for. */
Set collective_missing_lanes(const Warp *warp, int lane);
/* The lanes that an instruction's member mask names for one lane; all, if it has none. */
Set collective_member_mask(const Warp *warp, const Op *op, int lane);
/* The lane that a shuffle reads, or -1 if that lies outside the lane's segment. */
int collective_shuffle_source(const Warp *warp, const Op *op, int lane);
/* BREAK: the others no longer wait for these lanes at their BSYNC. */
void collective_break(Warp *warp, const Op *op, Set lanes, Accesses *accesses);
/* R2UR: all the lanes of the path get the value of the first enabled lane. The second result says
 * that a lane's own value differs, or that its second source is true. */
void collective_r2ur(Warp *warp, const Op *op, Set enabled, Accesses *accesses);
/* Lets the lanes at the innermost BSYNC go on. False if none are parked at one. */
bool collective_abandon_bsync(Warp *warp);
