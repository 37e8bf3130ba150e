/* Divergence: the stack of paths that the lanes of a warp follow. paths.c explains it. */
#pragma once

#include "simt/warp.h"

void diverge(Warp *warp, const Op *op, Set taken);
/* Any split of the running path: it becomes a join, and then its sides are added, the one that is
 * to run first last. `calls` is 1 for a side that starts in a subroutine. */
void split_path(Warp *warp, int rejoin);
void add_side(Warp *warp, int pc, int calls, Set lanes);
/* After the top path has moved: rejoins, and finds lanes that can run. */
void settle_paths(Warp *warp);
/* Under `independent`: lets other lanes run in place of the top path, which is getting nowhere. */
void yield_path(Warp *warp);
void leave_barrier(Warp *warp);
/* The lanes that have instructions left. */
Set live_lanes(const Warp *warp);
/* A lane's next instruction. */
int lane_pc(const Warp *warp, int lane);
