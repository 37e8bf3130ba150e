/* The control bits of machine code, in words. */
#pragma once

#include "isa/kernel.h"

/* The nearest instruction before `pc` that raises the counter, going round past the start; or -1.
 */
int control_barrier_setter(const Kernel *kernel, int pc, int counter);
/* "counter 2, the load at 0x90" */
Phrase control_barrier_text(const Kernel *kernel, int counter, int raiser);
/* "waits for counter 2, the load at 0x90; raises counter 3"; nothing if it uses no counter. */
Phrase control_scoreboard_text(const Kernel *kernel, int pc);
/* "stall 4", or "stall 1, yields" */
Phrase control_stall_text(ControlBits control);
