/* Instructions that work across the lanes of a warp: shfl, vote, match, redux and activemask. */
#pragma once

#include "sim/state.h"

void exchange(const Seat *seat, const Op *op, Set enabled);
