/* Gives each register its rows and its scoreboard entry.
 * In a compiled kernel, registers that are never live together share them, which keeps the warps in
 * the processor's cache. In the short form each keeps its own, for the screen to show. */
#pragma once

#include "sim/code.h"

/* The lifetimes and the constants are already known. `zero` is the constant row of zeros. */
void plan_storage(Code *code, const Program *program, RowRef zero);
