/* Which blocks can never go on by themselves, and how to say why. */
#pragma once

#include "simt/warp.h"

/* Its warps all spin, or wait at a barrier that those never fill. */
bool deadlock_block_is_stuck(const Block *block);

/* Of two spinning warps, the one that says more about a deadlock. `waiting_blocks` have found no
 * room to start. */
const Warp *deadlock_likelier_culprit(const Warp *one, const Warp *other, int64_t waiting_blocks);

/* Each of these ends the run. */
void deadlock_report_spinning(const Warp *warp, int64_t waiting_blocks);
/* No lane of the warp can run, and some are parked. */
void deadlock_report_missing_member(const Warp *warp);
/* A lane has come to another barrier than the one at which lanes of its warp wait. */
void deadlock_report_split_barrier(const Warp *warp, int lane, int barrier);
/* All the block's warps wait at barriers. */
void deadlock_report_dead_barrier(const Block *block);
