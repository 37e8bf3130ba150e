/* The condition of a breakpoint: a C expression over the variables that are in scope at one
 * instruction. The parser resolves names and types, so what is left is a tree of operations on
 * numbers. simt/inspect/condition_lanes.h evaluates it.
 *
 * `tile[y][2] > 0.5f` becomes GREATER(LOAD(ADD(ADD(address, MULTIPLY(y, 64)), 8)), 0.5). */
#pragma once

#include "debug/scopes.h"

typedef enum {
    NODE_CONSTANT,
    NODE_UNSET, /* a variable that has no value at the instruction */
    NODE_REGISTER,
    NODE_SYMBOL,  /* the address of a variable in global memory */
    NODE_BUILTIN, /* threadIdx.x and the like */
    NODE_LOAD,
    NODE_CONVERT,
    NODE_CHOICE, /* ?: */
    NODE_OR,
    NODE_AND,
    /* The two operands of each of the rest have one type, except in a shift. */
    NODE_EQUAL,
    NODE_UNEQUAL,
    NODE_LESS,
    NODE_GREATER,
    NODE_AT_MOST,
    NODE_AT_LEAST,
    NODE_ADD,
    NODE_SUBTRACT,
    NODE_MULTIPLY,
    NODE_DIVIDE,
    NODE_REMAINDER,
    NODE_BIT_OR,
    NODE_BIT_XOR,
    NODE_BIT_AND,
    NODE_SHIFT_LEFT,
    NODE_SHIFT_RIGHT
} NodeKind;

/* A node's value is an integer that is extended to 64 bits, or for any float type a double. */
typedef struct ConditionNode {
    NodeKind kind;
    Type type;
    const struct ConditionNode *operands[3];
    /* The value of a constant, the number of a register or a symbol, or a SpecialRegister. */
    uint64_t number;
    DebugMember member; /* what a register holds, or a load reads */
} ConditionNode;

/* An error lists the names that are in scope. `unset` is set to the name of a variable that has no
 * value at the instruction, if the condition uses one. */
const ConditionNode *condition_parse(ErrorContext *errors, Span text, const Kernel *kernel, int pc,
                                     Span *unset);
