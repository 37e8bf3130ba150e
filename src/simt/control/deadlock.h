/* Finds blocks that can never go on by themselves, and ends the run with a message that says
 * why. */
#pragma once

#include "simt/warp.h"

/* Whether each warp of the block either spins, or waits at a barrier that the spinning warps never
 * fill. */
bool deadlock_block_is_stuck(const Block *block);

/* Returns whichever of two spinning warps better explains a deadlock. `waiting_blocks` is the
 * number of blocks that have found no room to start. */
const Warp *deadlock_likelier_culprit(const Warp *one, const Warp *other, int64_t waiting_blocks);

/* Each deadlock_report function ends the run. This one is for a warp that spins for ever. */
void deadlock_report_spinning(const Warp *warp, int64_t waiting_blocks);
/* No lane of the warp can run, and some lanes wait at a .sync instruction. */
void deadlock_report_missing_member(const Warp *warp);
/* A lane has reached one barrier while other lanes of its warp wait at a different barrier. */
void deadlock_report_split_barrier(const Warp *warp, int lane, int barrier);
/* All the unfinished warps of the block wait at barriers. */
void deadlock_report_dead_barrier(const Block *block);
