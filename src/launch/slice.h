/* Estimates a launch by timing a slice of it: a few of the SMs, from the launch's start to its end,
 * with their share of the blocks and of each bandwidth. */
#pragma once

#include "launch/block_picks.h"

typedef struct {
    BlockPick grid;
    const LoweredCode *code;
    int64_t sms;
    int64_t instructions; /* about how many it has; 0 if the launch has no slice */
} Slice;

Slice slice_plan(const Launch *launch, const LoweredCode *code, const KnownWork *known);
/* Times the slice, from the memory and the L2 that the device has. It changes only the memory.
 * Returns true, with the estimate in `totals` and `lines`, if that can be trusted. */
bool slice_estimate(ErrorContext *errors, const Slice *slice, Device *device, ProgressHook progress,
                    Totals *totals, LineCounts *lines);
