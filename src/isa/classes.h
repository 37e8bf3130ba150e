/* Timing classes. Every instruction belongs to one class, and a GPU's configuration gives each
 * class its execution pipes, its latency and its initiation interval. */
#pragma once

/* X(ID, name, parent). A class inherits its parent's timing, except for the keys that a GPU's
 * configuration sets for the class itself. A parent is listed before its children. The first
 * twelve classes are roots, and name themselves as their parents. */
/* clang-format off */
#define CLASSES(X) \
    X(INT, int, INT) X(IMUL, imul, IMUL) X(MUL24, mul24, MUL24) X(FP32, fp32, FP32) \
    X(FP64, fp64, FP64) X(SFU, sfu, SFU) X(DIVIDE, divide, DIVIDE) X(SHUFFLE, shuffle, SHUFFLE) \
    X(SHARED, shared, SHARED) X(GLOBAL, global, GLOBAL) X(BRANCH, branch, BRANCH) \
    X(BARRIER, barrier, BARRIER) \
    X(FP16, fp16, FP32) X(BF16, bf16, FP16) X(TENSOR, tensor, FP32) X(TEXTURE, texture, GLOBAL) \
    X(CONSTANT, constant, INT) X(CONVERT, convert, INT) X(CONVERT16, convert16, CONVERT) \
    X(CONVERT64, convert64, CONVERT) X(POPC, popc, INT) X(POPC64, popc64, POPC) \
    X(IMUL64, imul64, IMUL) X(DIVIDE64, divide64, DIVIDE) X(FP64_DIVIDE, fp64_divide, DIVIDE) \
    X(FP64_ROOT, fp64_root, SFU) X(INT_DIVIDE, int_divide, DIVIDE) X(FAST_DIVIDE, fast_divide, DIVIDE) \
    X(ROOT, root, SFU) X(UNIFORM, uniform, INT) X(SPECIAL, special, INT) \
    X(JUMP, jump, BRANCH)
/* clang-format on */

typedef enum __attribute__((packed)) {
#define X(id, name, parent) CLASS_##id,
    CLASSES(X)
#undef X
        CLASS_COUNT
} OpClass;

extern const char *const CLASS_NAMES[CLASS_COUNT + 1];
extern const OpClass CLASS_PARENTS[CLASS_COUNT];

struct Instruction;
/* The timing class of a PTX instruction, which depends on its opcode, types and modifiers. */
OpClass instruction_class(const struct Instruction *instruction);
