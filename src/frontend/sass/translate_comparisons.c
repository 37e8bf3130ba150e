#include "frontend/sass/translate_comparisons.h"

#include "frontend/sass/dispatch.h"
#include "frontend/sass/micro_ops.h"
#include "frontend/sass/modifier_reader.h"
#include "frontend/sass/operand_reader.h"
#include "frontend/sass/translate_floats.h"

/* The names are ordered so that a name's position is its set of IF_LESS, IF_EQUAL, IF_GREATER
 * and IF_UNORDERED bits. */
static uint8_t take_comparison(SassTranslator *t) {
    return (
        uint8_t)(sass_expect_one_of(t, "F LT EQ LE GT NE GE NUM NAN LTU EQU LEU GTU NEU GEU T") -
                 1);
}

static uint8_t take_combination(SassTranslator *t) {
    return (uint8_t)(REDUCE_AND - 1 + sass_expect_one_of(t, "AND OR XOR"));
}

/* Whether combining with `other` changes nothing: AND with true, or OR or XOR with false. */
static bool is_neutral(int combination, Operand other) {
    return operand_equals(other, combination == REDUCE_AND);
}

static Operand combine(SassTranslator *t, int combination, Operand holds, Operand other) {
    static const Opcode opcodes[] = {OP_and, OP_or, OP_xor};
    return is_neutral(combination, other)
               ? holds
               : sass_add_micro_op(t, opcodes[combination - REDUCE_AND], MODIFIERS(PRED),
                                   OPERANDS(holds, other));
}

/* Assigns the two predicate results. The second result combines `other` with the opposite of the
 * comparison. */
static void assign_comparison(SassTranslator *t, const Operand results[2], int combination,
                              Operand holds, Operand other) {
    Operand opposite =
        results[1].kind ? combine(t, combination, sass_not(t, holds), other) : results[1];
    sass_assign_all(t, (OperandList){results, 2},
                    (OperandList){(Operand[]){combine(t, combination, holds, other), opposite}, 2});
}

/* With .EX, ISETP compares the upper halves of 64-bit values. If the upper halves are equal, the
 * result is an extra predicate operand, which holds the comparison of the lower halves. */
void sass_translate_isetp(SassTranslator *t) {
    Modifiers modifiers = {.mode = take_comparison(t)};
    modifiers.type = sass_accept_type(t, WORDS, S32);
    int combination = take_combination(t);
    Operand first = sass_take_result(t, PRED), second = sass_take_result(t, PRED),
            a = sass_take_source(t, U32), b = sass_take_source(t, U32),
            other = sass_take_predicate(t),
            of_lower = sass_accept(t, "EX") ? sass_take_condition(t) : (Operand){0},
            holds = MICRO_OP(t, setp, modifiers, a, b);
    if (of_lower.kind)
        holds = sass_select(t, of_lower, holds,
                            MICRO_OP(t, setp, MODIFIERS(U32, .mode = IF_EQUAL), a, b));
    assign_comparison(t, (Operand[]){first, second}, combination, holds, other);
}

/* DSETP.MIN and DSETP.MAX set two predicates: whether the first source is the minimum or
 * maximum, and whether both sources are NaNs. */
static void translate_dsetp_min_max(SassTranslator *t, Opcode opcode) {
    int combination = take_combination(t);
    Operand first = sass_take_result(t, PRED), second = sass_take_result(t, PRED),
            a = sass_take_source(t, F64), b = sass_take_source(t, F64),
            extreme = sass_add_micro_op(t, opcode, MODIFIERS(F64), OPERANDS(a, b)),
            is_first = MICRO_OP(t, setp, MODIFIERS(U64, .mode = IF_EQUAL), extreme, a),
            is_nan = MICRO_OP(t, setp, MODIFIERS(F64, .mode = IF_UNORDERED), extreme, extreme);
    if (!is_neutral(combination, sass_take_predicate(t)))
        sass_reject(t);
    sass_assign_all(t, OPERANDS(first, second), OPERANDS(is_first, is_nan));
}

/* FSET and HSET2 write a mask of ones for true, or with .BF the float 1. */
static void translate_set(SassTranslator *t, Modifiers modifiers) {
    modifiers.second_type = modifiers.type;
    modifiers.type = sass_accept(t, "BF") ? modifiers.type : U32;
    modifiers.combine = take_combination(t);
    Operand result = sass_take_result(t, U32), a = sass_take_float(t, modifiers.second_type),
            b = sass_take_float(t, modifiers.second_type), other = sass_take_predicate(t);
    sass_assign(t, result, MICRO_OP(t, set, modifiers, a, b, other));
}

void sass_translate_float_compare(SassTranslator *t) {
    Modifiers modifiers = {.type = sass_float_type(t)};
    int extreme = modifiers.type == F64 ? sass_accept_one_of(t, "MIN MAX") : 0;
    if (extreme) {
        translate_dsetp_min_max(t, extreme == 1 ? OP_min : OP_max);
        return;
    }
    modifiers.mode = take_comparison(t);
    modifiers.ftz = sass_accept(t, "FTZ");
    if (!span_find(t->name, "SETP")) {
        translate_set(t, modifiers);
        return;
    }
    int combination = take_combination(t);
    Operand first = sass_take_result(t, PRED), second = sass_take_result(t, PRED),
            a = sass_take_float(t, modifiers.type), b = sass_take_float(t, modifiers.type),
            other = sass_take_predicate(t), holds = MICRO_OP(t, setp, modifiers, a, b);
    if (!is_pair(modifiers.type)) {
        assign_comparison(t, (Operand[]){first, second}, combination, holds, other);
        return;
    }
    Operand of_upper = sass_second_result(t);
    if (sass_accept(t, "H_AND"))
        assign_comparison(t, (Operand[]){first, second}, combination,
                          MICRO_OP(t, and, MODIFIERS(PRED), holds, of_upper), other);
    else
        sass_assign_all(t, OPERANDS(first, second),
                        (OperandList){(Operand[]){combine(t, combination, holds, other),
                                                  combine(t, combination, of_upper, other)},
                                      2});
}

/* The last operand of FMNMX and HMNMX2 is true for the minimum, and false for the maximum. */
void sass_translate_fmnmx(SassTranslator *t) {
    Modifiers modifiers = {.type = sass_float_type(t)};
    modifiers.ftz = sass_accept(t, "FTZ");
    modifiers.keep_nan = sass_accept(t, "NAN");
    Operand result = sass_take_result(t, U32), a = sass_take_float(t, modifiers.type),
            b = sass_take_float(t, modifiers.type), wants_min = sass_take_condition(t),
            minimum = operand_equals(wants_min, 0) ? a : MICRO_OP(t, min, modifiers, a, b),
            maximum = operand_equals(wants_min, 1) ? a : MICRO_OP(t, max, modifiers, a, b);
    sass_assign(t, result, sass_select(t, minimum, maximum, wants_min));
}

/* FCHK tells whether a division needs the slow path. */
void sass_translate_fchk(SassTranslator *t) {
    Operand result = sass_take_result(t, PRED), a = sass_take_source(t, F32),
            b = sass_take_source(t, F32);
    sass_assign(t, result, MICRO_OP(t, fchk, MODIFIERS(F32), a, b));
}
