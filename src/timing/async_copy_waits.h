/* When asynchronous copies arrive, and who waits for that. */
#pragma once

#include "timing/lsu.h"

/* For an instruction that has the effect COPIES or MBARRIER, and whose accesses cost so much. */
IssueCost async_copy_track(const Sim *sim, WarpSlot *slot, const Op *op, const Accesses *accesses,
                           IssueCost cost);
