/* Finds the SIMD loop that runs an arithmetic instruction in all 32 lanes at once. */
#pragma once

#include "simt/lower/lower.h"

/* Returns the vectorized loop that runs the op with these modifiers, or null if the variant is too
 * rare to have a loop. */
ComputeFunction *vector_loop_find(const LoweredOp *op, Modifiers modifiers);
