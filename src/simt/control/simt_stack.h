/* Divergence: the stack of paths that the lanes of a warp follow. paths.c explains it. */
#pragma once

#include "simt/warp.h"

void simt_stack_diverge(Warp *warp, const Op *op, Set taken);
/* Any split of the running path: it becomes a join, and then its sides are added, the one that is
 * to run first last. `calls` is 1 for a side that starts in a subroutine. */
void simt_stack_split(Warp *warp, int reconvergence_pc);
void simt_stack_push(Warp *warp, int pc, int calls, Set lanes);
/* After the top path has moved: rejoins, and finds lanes that can run. */
void simt_stack_update(Warp *warp);
/* Under `independent`: lets other lanes run in place of the top path, which is getting nowhere. */
void simt_stack_yield(Warp *warp);
void simt_stack_leave_barrier(Warp *warp);
/* The lanes that have instructions left. */
Set simt_stack_live_lanes(const Warp *warp);
/* A lane's next instruction. */
int simt_stack_lane_pc(const Warp *warp, int lane);
