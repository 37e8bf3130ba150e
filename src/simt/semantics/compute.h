/* Runs an arithmetic instruction: picks a vectorized loop for it if there is one, and otherwise
 * applies its semantics to one lane at a time. */
#pragma once

#include "simt/lower/lower.h"

/* Runs the instruction on the values of one lane. Both arrays have at least LANE_OPERANDS
 * elements. */
void compute_one_lane(const Instruction *instruction, const uint64_t *sources, uint64_t *results);
/* Sets the op's `compute` to the fastest function that can run it. The op's operands must have
 * their vector registers already. */
void compute_plan(Arena *arena, LoweredOp *op);
