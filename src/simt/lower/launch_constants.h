/* Fills in the operands that have the same value in every thread of a launch. */
#pragma once

#include "simt/warp.h"

/* Sets the grid's parameter bytes, and fills its constant vector registers with literals, kernel
 * arguments, the addresses of symbols and the results of constant folding. */
void launch_constants_bind(Arena *arena, Grid *grid);
