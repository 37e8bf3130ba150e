/* Runs an opcode's meaning over the lanes of a warp. */
#pragma once

#include "simt/lower/lower.h"

/* One lane, from plain values. Both arrays have LANE_OPERANDS. */
void compute_one_lane(const Instruction *instruction, const uint64_t *sources, uint64_t *results);
/* Gives an op whose operands have their rows the quickest `compute` that there is for it. */
void compute_plan(Arena *arena, Op *op);
