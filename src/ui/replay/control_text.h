/* Puts the control bits of a SASS instruction into words. The screen calls a scoreboard barrier a
 * "counter": an instruction raises it at issue, and later instructions wait until it has
 * dropped. */
#pragma once

#include "isa/kernel.h"

/* The pc of the nearest instruction before `pc` that sets the scoreboard barrier, or -1. The search
 * wraps around from the start of the kernel to its end. */
int control_barrier_setter(const Kernel *kernel, int pc, int barrier);
/* Names a barrier and the instruction that set it, as in "counter 2, the load at 0x90". */
Phrase control_barrier_text(const Kernel *kernel, int barrier, int setter);
/* All that an instruction does with the scoreboard, as in "waits for counter 2, the load at 0x90;
 * raises counter 3". The text is empty if the instruction uses no scoreboard barrier. */
Phrase control_scoreboard_text(const Kernel *kernel, int pc);
/* The stall count and the yield flag, as in "stall 4" or "stall 1, yields". */
Phrase control_stall_text(ControlBits control);
