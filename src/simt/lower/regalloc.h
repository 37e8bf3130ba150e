/* Gives each register of a kernel its vector registers and its scoreboard entry. */
#pragma once

#include "simt/lower/lower.h"

/* Allocates for PTX. The live ranges and the constant registers must be in `code` already. The
 * arena is for temporary data. */
void regalloc_linear_scan(Arena *arena, LoweredCode *code, const Kernel *kernel);
/* Allocates for SASS, where the compiler has shared the registers already. Only the
 * pseudo-registers that stand for stall counts and scoreboard barriers get scoreboard entries. */
void regalloc_keep_sass(LoweredCode *code, const Kernel *kernel);
