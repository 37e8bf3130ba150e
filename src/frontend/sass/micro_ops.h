/* Builds the PTX form of a SASS instruction: any number of micro-ops, which compute into
 * temporary registers, and then the instruction itself. */
#pragma once

#include "frontend/sass/translator.h"

typedef struct {
    const Operand *items;
    int count;
} OperandList;
#define OPERANDS(...)                                                                              \
    ((OperandList){(const Operand[]){__VA_ARGS__}, (int)COUNT(((const Operand[]){__VA_ARGS__}))})
#define NO_OPERANDS ((OperandList){0})
/* A type, and then any further fields by name: MODIFIERS(U32, .mode = IF_EQUAL). */
#define MODIFIERS(...) ((Modifiers){.type = __VA_ARGS__})
/* MICRO_OP(t, add, MODIFIERS(U32), a, b) appends the PTX `add.u32 r, a, b`, and gives r. */
#define MICRO_OP(t, opcode, modifiers, ...)                                                        \
    sass_add_micro_op(t, OP_##opcode, modifiers, OPERANDS(__VA_ARGS__))

/* Appends a micro-op, and returns the temporary register that holds its result. */
Operand sass_add_micro_op(SassTranslator *t, Opcode opcode, Modifiers modifiers,
                          OperandList sources);
/* Gives the latest micro-op a second result, which is its carry out or its other predicate, and
 * returns that result. */
Operand sass_second_result(SassTranslator *t);
/* Sets the instruction's own opcode and operands. The micro-ops added so far run before it. */
void sass_emit(SassTranslator *t, Opcode opcode, Modifiers modifiers, OperandList results,
               OperandList sources);
/* Finishes the instruction so that it writes `value` to `result`. */
void sass_assign(SassTranslator *t, Operand result, Operand value);
/* Finishes the instruction so that it writes each value to the result at the value's position. */
void sass_assign_all(SassTranslator *t, OperandList results, OperandList values);
/* Translates an instruction that has one result and `count` sources, all of 32 bits, into a
 * single PTX opcode. */
void sass_translate_simple(SassTranslator *t, Opcode opcode, Modifiers modifiers, int count);
/* The negation of a predicate. */
Operand sass_not(SassTranslator *t, Operand predicate);
/* The value `condition ? if_true : if_false`. */
Operand sass_select(SassTranslator *t, Operand if_true, Operand if_false, Operand condition);
