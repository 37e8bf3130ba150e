/* Gives each register its rows and its scoreboard entry. */
#pragma once

#include "simt/lower/code.h"

/* The arena is for temporary data. The lifetimes and the constants are already known. */
void plan_storage(Arena *arena, Code *code, const Kernel *kernel);
/* For machine code, whose compiler has allocated them. */
void keep_registers(Code *code, const Kernel *kernel);
