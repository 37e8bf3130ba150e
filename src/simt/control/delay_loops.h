/* Loops that only wait for the clock. delay_loops.c explains how a warp sleeps through one. */
#pragma once

#include "simt/warp.h"

/* Whether the instruction is the backward branch of such a loop. */
bool delay_loop_ends_at(const Kernel *kernel, int pc);

/* Called when the `taken` lanes have taken that branch. Returns the cycle until which the warp may
 * sleep, which is the present one if it should go on looping. Unless `is_exact`, the sleep may be
 * up to twice too long. */
Cycle delay_loop_wake_time(Warp *warp, const LoweredOp *branch, Bitmask taken, bool is_exact);
