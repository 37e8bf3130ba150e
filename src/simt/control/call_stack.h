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
/* Returns the frames of the call that has made the lane's frame at the offset `frame`. */
CallFrames call_stack_caller(const Warp *warp, int lane, int64_t frame);
/* The value that a register had in the caller, while the call lasts. */
uint64_t call_stack_read_saved(const Warp *warp, int lane, CallFrames frames, VregPair storage);
