/* Floating-point operations, counted as a roofline counts them: adds and multiplies only. */
#pragma once

#include "isa/kernel.h"

typedef enum { FLOPS_FP32, FLOPS_FP64, FLOPS_FP16, FLOPS_TENSOR, FLOPS_KINDS } FlopsKind;

extern const char *const FLOPS_NAMES[FLOPS_KINDS];

typedef struct {
    FlopsKind kind;
    int count;
} Flops;

/* Those of one thread. A fused multiply-add is two, and a pair of halves counts twice. */
Flops flops_of(const Instruction *instruction);
