/* PTX's call and ret for functions that are not inlined, and the per-thread stack that they
 * need. */
#pragma once

#include "simt/warp.h"

void call_stack_execute(Warp *warp, const LoweredOp *op, Bitmask enabled);

/* The offsets of a call's two stack frames in a lane's local memory. */
typedef struct {
    int pc; /* the pc of the call, or -1 if a stray store has damaged the stack */
    int64_t caller, callee;
} CallFrames;

/* Returns the frames of the call that the lane is about to make or to return from. */
CallFrames call_stack_frames(const Warp *warp, const LoweredOp *op, int lane);
