/* Decides how much of a long launch must be timed before the rest may be projected. */
#pragma once

#include "launch/estimate.h"

/* Runs a new `sim` for at least `budget` warp instructions, and on until a projection can be
 * trusted. Returns true with that projection in `totals` and `lines`. Returns false if the run has
 * ended, would pass `most` instructions, or has so little left that it should be timed to its end.
 */
bool sampling_project(Arena *arena, Sim *sim, int64_t budget, int64_t most, const KnownWork *known,
                      ProgressHook progress, Totals *totals, LineCounts *lines);
/* The least warp instructions to time of a launch that has so many. That is `most`, unless the
 * blocks are so short that the GPU settles sooner. */
int64_t sampling_budget(const Launch *launch, int64_t instructions, int64_t most);
