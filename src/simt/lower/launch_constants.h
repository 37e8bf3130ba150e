/* What is the same in every thread of a launch. */
#pragma once

#include "simt/warp.h"

/* Sets the grid's parameters, and its rows of literals, arguments, addresses and folded results. */
void launch_constants_bind(Arena *arena, Grid *grid);
