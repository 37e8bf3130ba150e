/* Liveness analysis: for how long each register's value is needed. */
#pragma once

#include "isa/kernel.h"

/* The first and last positions at which a register is live. Instruction pc reads its sources at
 * position 2 pc, and writes its results at position 2 pc + 1. */
typedef struct {
    int first, last;
    bool read_before_written;
} LiveRange;

/* Fills `ranges`, which has an entry for each of the kernel's registers. */
void liveness_find_ranges(Arena *arena, const Kernel *kernel, LiveRange *ranges);
/* Marks the registers whose values a thread at `pc` may still read. */
void liveness_find_live_registers(Arena *arena, const Kernel *kernel, int pc, bool *live);
