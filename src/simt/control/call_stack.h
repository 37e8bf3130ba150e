/* Calls of subroutines, and the stack that they need. */
#pragma once

#include "simt/warp.h"

void call_stack_execute(Warp *warp, const Op *op, Set enabled);

/* Where the two frames of a call lie in a lane's local memory. */
typedef struct {
    int pc; /* of the call, or -1 if a stray store has damaged the stack */
    int64_t caller, callee;
} CallFrames;

/* Those of the call that the lane is about to make, or to return from. */
CallFrames call_stack_frames(const Warp *warp, const Op *op, int lane);
