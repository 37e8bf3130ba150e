/* Tracks when asynchronous copies (cp.async) arrive, and makes their waits last until then. */
#pragma once

#include "timing/lsu.h"

/* For an instruction with the effect ASYNC_COPY or MBARRIER. `cost` is that of its accesses alone;
 * the result includes any wait for copies. */
IssueCost async_copy_track(const Sim *sim, WarpSlot *slot, const LoweredOp *op,
                           const Accesses *accesses, IssueCost cost);
