#include "isa/flops.h"

#include "isa/matrices.h"

const char *const FLOPS_NAMES[FLOPS_KINDS] = {"fp32", "fp64", "fp16", "tensor"};

Flops flops_of(const Instruction *instruction) {
    Type type = instruction->modifiers.type;
    FlopsKind kind = is_half(type) ? FLOPS_FP16 : type == F64 ? FLOPS_FP64 : FLOPS_FP32;
    int values = !is_float(type) ? 0 : is_pair(type) ? 2 : 1;
    switch (instruction->opcode) {
    case OP_add:
    case OP_sub:
    case OP_mul: return (Flops){kind, values};
    case OP_mma:
    case OP_wmma_mma:
        return (Flops){FLOPS_TENSOR,
                       values * (int)(2 * matrix_multiply_adds(instruction) / MATRIX_LANES)};
    case OP_mad:
    case OP_fma: return (Flops){kind, 2 * values};
    default: return (Flops){0};
    }
}
