/* Loops in which a thread only waits: for an atomic to succeed, for a flag, or for the clock. Their
 * instructions are no work that could be shared out or regrouped. */
#pragma once

#include "isa/kernel.h"

INLINE bool is_atomic_of(const Instruction *instruction, int reduction) {
    return is_atomic(instruction) && instruction->modifiers.mode == reduction;
}

/* Finds the pcs of the loop that repeats the atomic at `pc` until it succeeds. A GPU adds floats in
 * shared memory with such a loop. */
bool atomic_retry_loop(const Kernel *kernel, int pc, int *first, int *last);
/* For each pc, whether it is in a loop of any of the three kinds. */
const bool *waiting_loops(Arena *arena, const Kernel *kernel);
