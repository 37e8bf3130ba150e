/* Counts floating-point operations as a roofline model does: only adds and multiplies count. */
#pragma once

#include "isa/kernel.h"

typedef enum { FLOPS_FP32, FLOPS_FP64, FLOPS_FP16, FLOPS_TENSOR, FLOPS_KINDS } FlopsKind;

extern const char *const FLOPS_NAMES[FLOPS_KINDS];

typedef struct {
    FlopsKind kind;
    int count;
} Flops;

/* The operations that one thread does in the instruction. A fused multiply-add counts as two,
 * and an instruction on a packed pair of halves counts twice. */
Flops flops_of(const Instruction *instruction);
