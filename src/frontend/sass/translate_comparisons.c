/* Comparisons, and the least or greatest of floats. */
#include "frontend/sass/translator.h"

/* In the order of the relations for which they hold. */
static uint8_t take_relations(Translator *t) {
    return (uint8_t)(needs_one_of(t, "F LT EQ LE GT NE GE NUM NAN LTU EQU LEU GTU NEU GEU T") - 1);
}

static uint8_t take_combination(Translator *t) {
    return (uint8_t)(REDUCE_AND - 1 + needs_one_of(t, "AND OR XOR"));
}

static bool is_neutral(int combination, Operand other) {
    return is_literal(other, combination == REDUCE_AND);
}

static Operand combined(Translator *t, int combination, Operand holds, Operand other) {
    static const Opcode opcodes[] = {OP_and, OP_or, OP_xor};
    return is_neutral(combination, other)
               ? holds
               : add_part(t, opcodes[combination - REDUCE_AND], AS(PRED), OPERANDS(holds, other));
}

/* The second result is that of the opposite comparison. */
static void give_verdict(Translator *t, const Operand results[2], int combination, Operand holds,
                         Operand other) {
    Operand opposite =
        results[1].kind ? combined(t, combination, inverse(t, holds), other) : results[1];
    give_all(t, (OperandList){results, 2},
             (OperandList){(Operand[]){combined(t, combination, holds, other), opposite}, 2});
}

/* With .EX these are the upper halves of 64 bits, and the lower ones decide if they are equal. */
void sass_compare_integers(Translator *t) {
    Modifiers modifiers = {.mode = take_relations(t)};
    modifiers.type = takes_type(t, WORDS, S32);
    int combination = take_combination(t);
    Operand first = take_result(t, PRED), second = take_result(t, PRED), a = take_source(t, U32),
            b = take_source(t, U32), other = take_predicate(t),
            of_lower = takes(t, "EX") ? take_condition(t) : (Operand){0},
            holds = PART(t, setp, modifiers, a, b);
    if (of_lower.kind)
        holds = choice(t, of_lower, holds, PART(t, setp, AS(U32, .mode = IF_EQUAL), a, b));
    give_verdict(t, (Operand[]){first, second}, combination, holds, other);
}

/* DSETP.MIN and .MAX: whether the first is the one, and whether both are NaNs. */
static void find_extreme(Translator *t, Opcode opcode) {
    int combination = take_combination(t);
    Operand first = take_result(t, PRED), second = take_result(t, PRED), a = take_source(t, F64),
            b = take_source(t, F64), extreme = add_part(t, opcode, AS(F64), OPERANDS(a, b)),
            is_first = PART(t, setp, AS(U64, .mode = IF_EQUAL), extreme, a),
            is_nan = PART(t, setp, AS(F64, .mode = IF_UNORDERED), extreme, extreme);
    if (!is_neutral(combination, take_predicate(t)))
        refuse_instruction(t);
    give_all(t, OPERANDS(first, second), OPERANDS(is_first, is_nan));
}

/* The result is a mask, or with .BF the number 1. */
static void compare_to_value(Translator *t, Modifiers modifiers) {
    modifiers.second_type = modifiers.type;
    modifiers.type = takes(t, "BF") ? modifiers.type : U32;
    modifiers.combine = take_combination(t);
    Operand result = take_result(t, U32), a = take_real(t, modifiers.second_type),
            b = take_real(t, modifiers.second_type), other = take_predicate(t);
    give(t, result, PART(t, set, modifiers, a, b, other));
}

void sass_compare_reals(Translator *t) {
    Modifiers modifiers = {.type = real_type(t)};
    int extreme = modifiers.type == F64 ? takes_one_of(t, "MIN MAX") : 0;
    if (extreme) {
        find_extreme(t, extreme == 1 ? OP_min : OP_max);
        return;
    }
    modifiers.mode = take_relations(t);
    modifiers.ftz = takes(t, "FTZ");
    if (!span_find(t->name, "SETP")) {
        compare_to_value(t, modifiers);
        return;
    }
    int combination = take_combination(t);
    Operand first = take_result(t, PRED), second = take_result(t, PRED),
            a = take_real(t, modifiers.type), b = take_real(t, modifiers.type),
            other = take_predicate(t), holds = PART(t, setp, modifiers, a, b);
    if (!is_pair(modifiers.type)) {
        give_verdict(t, (Operand[]){first, second}, combination, holds, other);
        return;
    }
    Operand of_upper = second_result(t);
    if (takes(t, "H_AND"))
        give_verdict(t, (Operand[]){first, second}, combination,
                     PART(t, and, AS(PRED), holds, of_upper), other);
    else
        give_all(t, OPERANDS(first, second),
                 (OperandList){(Operand[]){combined(t, combination, holds, other),
                                           combined(t, combination, of_upper, other)},
                               2});
}

/* The last operand is true for the least. */
void sass_extreme_real(Translator *t) {
    Modifiers modifiers = {.type = real_type(t)};
    modifiers.ftz = takes(t, "FTZ");
    modifiers.keep_nan = takes(t, "NAN");
    Operand result = take_result(t, U32), a = take_real(t, modifiers.type),
            b = take_real(t, modifiers.type), wants_least = take_condition(t),
            least = is_literal(wants_least, 0) ? a : PART(t, min, modifiers, a, b),
            greatest = is_literal(wants_least, 1) ? a : PART(t, max, modifiers, a, b);
    give(t, result, choice(t, least, greatest, wants_least));
}

void sass_check_division(Translator *t) {
    Operand result = take_result(t, PRED), a = take_source(t, F32), b = take_source(t, F32);
    give(t, result, PART(t, fchk, AS(F32), a, b));
}
