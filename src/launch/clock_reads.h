/* Finds the kernels whose results depend on the clock. Only the timed engine can run those truly.
 */
#pragma once

#include "isa/kernel.h"

/* Whether the kernel reads %clock, or lets a reading of %globaltimer reach memory or printf. */
bool clock_shows_in_results(Arena *arena, const Kernel *kernel);
