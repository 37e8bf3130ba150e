/* %tid, %ctaid and their kind. */
#pragma once

#include "simt/launch.h"
#include "simt/lower/lower.h"

typedef struct {
    int64_t block;
    int sm, thread;
    Cycle now;
} ThreadPosition;

/* The rows of one bank, whose first lane is at `first`. */
void special_registers_fill(const Launch *launch, const LoweredCode *code, RegisterFileKind file,
                            ThreadPosition first, VectorRegister *vregs);
uint64_t special_register_value(const Launch *launch, SpecialRegister special,
                                ThreadPosition where);
