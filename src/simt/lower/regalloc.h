/* Gives each register its rows and its scoreboard entry. */
#pragma once

#include "simt/lower/lower.h"

/* The arena is for temporary data. The lifetimes and the constants are already known. */
void regalloc_linear_scan(Arena *arena, LoweredCode *code, const Kernel *kernel);
/* For machine code, whose compiler has allocated them. */
void regalloc_keep_sass(LoweredCode *code, const Kernel *kernel);
