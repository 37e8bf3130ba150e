/* The SIMT stack, by which the lanes of a warp diverge and reconverge. simt_stack.c explains it. */
#pragma once

#include "simt/warp.h"

/* Splits the top entry at a branch that only the `taken` lanes take. */
void simt_stack_diverge(Warp *warp, const LoweredOp *op, Bitmask taken);
/* Splits the top entry any number of ways. simt_stack_split makes it a reconvergence entry, and the
 * caller then pushes each side, ending with the side that is to run first. `calls` is 1 for a side
 * that starts in a subroutine. */
void simt_stack_split(Warp *warp, int reconvergence_pc);
void simt_stack_push(Warp *warp, int pc, int calls, Bitmask lanes);
/* Called after the top entry's pc has moved. Reconverges lanes, and finds lanes that can run. */
void simt_stack_update(Warp *warp);
/* Under `divergence = independent`, lets other lanes run in place of the top entry, which spins. */
void simt_stack_yield(Warp *warp);
/* Called when a barrier releases the warp. Lanes that stand at the top entry's pc merge into it. */
void simt_stack_leave_barrier(Warp *warp);
/* Returns the lanes that have instructions left. */
Bitmask simt_stack_live_lanes(const Warp *warp);
/* Returns the pc of a lane's next instruction. */
int simt_stack_lane_pc(const Warp *warp, int lane);
