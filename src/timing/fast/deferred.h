/* Computes the values of instructions that the fast path has issued but deferred
 * (issue_paths_inline.h), and counts them. */
#pragma once

#include "timing/state.h"

/* These compute the deferred instructions of one warp, and of some warps of an SM. */
void deferred_execute_warp(Sim *sim, WarpSlot *slot);
void deferred_execute_warps(Sim *sim, Sm *sm, Bitmask slots);
/* Computes and counts all that is deferred. It must run before anyone looks at a register or a
 * count. */
void deferred_flush(Sim *sim);
