/* Finds the SIMD loop that runs an arithmetic instruction in all 32 lanes at once. */
#pragma once

#include "simt/lower/lower.h"

/* Returns the vectorized loop that runs the op, or null if its variant is too rare to have one. */
ComputeFunction *vector_loop_find(const LoweredOp *op);
