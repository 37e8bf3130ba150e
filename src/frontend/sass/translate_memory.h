/* Translates SASS loads, stores and atomics. */
#pragma once

#include "frontend/sass/micro_ops.h"

typedef struct {
    Operand base;
    int64_t offset;
} SassAddress;

/* clang-format off */
#define SASS_MEMORY_OPCODES(X, X_WITH_UNIFORM_VARIANT) \
    X(LD, GLOBAL, sass_translate_load) \
    X(LDG, GLOBAL, sass_translate_load) \
    X(LDL, GLOBAL, sass_translate_load) \
    X(LDS, SHARED, sass_translate_load) \
    X(ST, GLOBAL, sass_translate_store) \
    X(STG, GLOBAL, sass_translate_store) \
    X(STL, GLOBAL, sass_translate_store) \
    X(STS, SHARED, sass_translate_store) \
    X_WITH_UNIFORM_VARIANT(LDC, CONSTANT, sass_translate_ldc) \
    X(ATOM, GLOBAL, sass_translate_atomic) \
    X(ATOMG, GLOBAL, sass_translate_atomic) \
    X(ATOMS, SHARED, sass_translate_atomic) \
    X(RED, GLOBAL, sass_translate_atomic) \
    X(REDG, GLOBAL, sass_translate_atomic) \
    X(QSPC, INT, sass_translate_qspc)
/* clang-format on */

SASS_MEMORY_OPCODES(SASS_DECLARE, SASS_DECLARE)

/* Takes an address operand. `is_wide` says that the address has 64 bits. */
SassAddress sass_take_address(SassTranslator *t, bool is_wide);
/* Works as sass_emit does, with the address as the first source and `values` as the others. */
void sass_emit_access(SassTranslator *t, Opcode opcode, Modifiers modifiers, SassAddress address,
                      OperandList results, OperandList values);
