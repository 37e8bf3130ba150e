/* The values of the special registers, such as %tid, %ctaid and %clock. */
#pragma once

#include "simt/launch.h"
#include "simt/lower/lower.h"

typedef struct {
    int64_t block;
    int sm, thread;
    Cycle now;
} ThreadPosition;

/* Fills the vector registers of the thread's or the block's special registers. Lane 0 is the thread
 * at `first`. */
void special_registers_fill(const Launch *launch, const LoweredCode *code, RegisterFileKind file,
                            ThreadPosition first, VectorRegister *vregs);
uint64_t special_register_value(const Launch *launch, SpecialRegister special,
                                ThreadPosition where);
