#include "frontend/sass/translate_bits.h"

#include "frontend/sass/dispatch.h"
#include "frontend/sass/micro_ops.h"
#include "frontend/sass/modifier_reader.h"
#include "frontend/sass/operand_reader.h"

enum { PREDICATES = 7 };

void sass_translate_mov(SassTranslator *t) {
    sass_ignore(t, "32 CLEAR");
    Operand result = sass_take_result(t, U32), value = sass_take_source(t, U32);
    if (result.kind && result.index < FIRST_UNIFORM)
        t->known[result.index].number = (uint32_t)value.value;
    sass_assign(t, result, value);
}

void sass_translate_sel(SassTranslator *t) {
    Type type = *t->name.at == 'F' ? F32 : U32;
    Operand result = sass_take_result(t, U32), a = sass_take_source(t, type),
            b = sass_take_source(t, type);
    sass_assign(t, result, sass_select(t, a, b, sass_take_condition(t)));
}

/* Emits a three-input logic function. The truth tables of a AND b, a OR b and a XOR b get their
 * own opcodes, which run faster than lop3. */
static Operand emit_lookup_table(SassTranslator *t, const Operand in[3], uint64_t table) {
    static const struct {
        uint8_t table;
        Opcode opcode;
    } simple[] = {{0xc0, OP_and}, {0xfc, OP_or}, {0x3c, OP_xor}};
    for (size_t i = 0; i < COUNT(simple); i++)
        if (simple[i].table == table)
            return sass_add_micro_op(t, simple[i].opcode, MODIFIERS(U32), (OperandList){in, 2});
    return MICRO_OP(t, lop3, MODIFIERS(U32), in[0], in[1], in[2], operand_constant(U32, table));
}

/* LOP3's optional predicate result tells whether the result is not zero. */
void sass_translate_lop3(SassTranslator *t) {
    sass_expect_one_of(t, "LUT");
    bool ands = sass_accept(t, "PAND");
    Operand flag = sass_take_optional_predicate_result(t), result = sass_take_result(t, U32), in[3];
    for (size_t i = 0; i < COUNT(in); i++)
        in[i] = sass_take_source(t, U32);
    uint64_t table = sass_take_number(t, UINT8_MAX);
    Operand other = sass_take_predicate(t), value = emit_lookup_table(t, in, table);
    Modifiers test = {.type = U32,
                      .mode = IF_LESS | IF_GREATER,
                      .combine = operand_equals(other, ands) ? 0
                                 : ands                      ? REDUCE_AND
                                                             : REDUCE_OR};
    sass_assign_all(
        t, OPERANDS(result, flag),
        (OperandList){(Operand[]){value, flag.kind ? MICRO_OP(t, setp, test, value,
                                                              operand_constant(U32, 0), other)
                                                   : flag},
                      2});
}

/* PLOP3 is LOP3 on predicates. It has two results, each with its own truth table. */
void sass_translate_plop3(SassTranslator *t) {
    sass_expect_one_of(t, "LUT");
    Operand results[2], in[3], values[2];
    for (size_t i = 0; i < COUNT(results); i++)
        results[i] = sass_take_result(t, PRED);
    for (size_t i = 0; i < COUNT(in); i++)
        in[i] = sass_take_predicate(t);
    for (size_t i = 0; i < COUNT(results); i++) {
        uint64_t table = sass_take_number(t, UINT8_MAX);
        values[i] = results[i].kind ? emit_lookup_table(t, in, table) : results[i];
        values[i] = results[i].kind
                        ? MICRO_OP(t, and, MODIFIERS(U32), values[i], operand_constant(U32, 1))
                        : values[i];
    }
    sass_assign_all(t, (OperandList){results, 2}, (OperandList){values, 2});
}

/* SHF, the funnel shift, shifts the 64 bits high:low and gives one half of them. The type sets
 * the longest shift and whether the shift is signed. */
void sass_translate_shf(SassTranslator *t) {
    bool is_left = sass_expect_one_of(t, "L R") == 1, wraps = sass_accept(t, "W"),
         is_upper = sass_accept(t, "HI");
    Type type = sass_accept_type(t, WORDS | 1 << U64 | 1 << S64, NO_TYPE);
    Operand result = sass_take_result(t, U32), low = sass_take_source(t, U32),
            by = sass_take_source(t, U32), high = sass_take_source(t, U32);
    if (wraps)
        by = MICRO_OP(t, and, MODIFIERS(U32), by, operand_constant(U32, type_bits(type) - 1));
    if (is_left != is_upper) {
        sass_assign(t, result,
                    is_left ? MICRO_OP(t, shl, MODIFIERS(U32), low, by)
                            : MICRO_OP(t, shr, MODIFIERS(is_signed(type) ? S32 : U32), high, by));
    } else if (type_bytes(type) == 4 || (by.kind == OPERAND_CONSTANT && by.value <= 32)) {
        sass_assign(
            t, result,
            MICRO_OP(t, shf,
                     MODIFIERS(U32, .mode = is_left ? SHIFT_LEFT : SHIFT_RIGHT, .clamp = true), low,
                     high, by));
    } else {
        Operand both = MICRO_OP(t, mov, MODIFIERS(B64), low, high),
                shifted = sass_add_micro_op(t, is_left ? OP_shl : OP_shr, MODIFIERS(type),
                                            OPERANDS(both, by));
        sass_assign(t, result, is_upper ? sass_high_word(shifted) : sass_low_word(shifted));
    }
}

void sass_translate_prmt(SassTranslator *t) {
    Modifiers modifiers = {.type = U32,
                           .mode = (uint8_t)sass_accept_one_of(t, "F4E B4E RC8 ECL ECR RC16")};
    Operand result = sass_take_result(t, U32), a = sass_take_source(t, U32),
            selector = sass_take_source(t, U32), b = sass_take_source(t, U32);
    sass_assign(t, result, MICRO_OP(t, prmt, modifiers, a, b, selector));
}

void sass_translate_popc(SassTranslator *t) {
    sass_translate_simple(t, OP_popc, MODIFIERS(U32), 1);
}

/* FLO finds the leading one. */
void sass_translate_flo(SassTranslator *t) {
    Type type = sass_accept_type(t, WORDS, S32);
    sass_translate_simple(t, OP_bfind, MODIFIERS(type, .shift_amount = sass_accept(t, "SH")), 1);
}

void sass_translate_brev(SassTranslator *t) {
    sass_translate_simple(t, OP_brev, MODIFIERS(U32), 1);
}

/* BMSK makes a bit mask, and SGXT sign-extends or zero-extends a bit field. */
void sass_translate_bmsk_sgxt(SassTranslator *t) {
    Modifiers modifiers = {.type = sass_accept_type(t, WORDS, S32)};
    modifiers.clamp = !sass_accept(t, "W");
    sass_translate_simple(t, span_equals(t->name, "BMSK") ? OP_bmsk : OP_szext, modifiers, 2);
}

/* Takes the operand PR, which names all predicate registers together. */
static void take_all_predicates(SassTranslator *t) {
    if (!span_equals(sass_take_text(t), "PR"))
        sass_reject(t);
}

/* R2P copies bits of a register to the predicates P0 to P6 that its mask selects. */
void sass_translate_r2p(SassTranslator *t) {
    take_all_predicates(t);
    Operand byte = sass_take_source(t, U8), results[PREDICATES], values[PREDICATES];
    int count = 0;
    EACH_BIT (number, sass_has_operand(t) ? sass_take_number(t, UINT8_MAX) & first_bits(PREDICATES)
                                          : first_bits(PREDICATES)) {
        results[count] = sass_register(FIRST_PREDICATE + number, PRED);
        values[count++] = MICRO_OP(t, bfe, MODIFIERS(U32), byte, operand_constant(U32, number),
                                   operand_constant(U32, 1));
    }
    sass_assign_all(t, (OperandList){results, count}, (OperandList){values, count});
}

/* P2R copies the predicates that its mask selects to bits of a register. */
void sass_translate_p2r(SassTranslator *t) {
    int first = 8 * sass_accept_one_of(t, "B1 B2 B3");
    Operand result = sass_take_result(t, U32);
    take_all_predicates(t);
    Operand value = sass_has_operand(t) ? sass_take_source(t, U32) : operand_constant(U32, 0);
    EACH_BIT (number, sass_has_operand(t) ? sass_take_number(t, UINT8_MAX) & first_bits(PREDICATES)
                                          : first_bits(PREDICATES))
        value = MICRO_OP(t, bfi, MODIFIERS(U32), sass_register(FIRST_PREDICATE + number, PRED),
                         value, operand_constant(U32, first + number), operand_constant(U32, 1));
    sass_assign(t, result, value);
}

/* R2UR copies a register to a uniform register. An R2UR that is predicated or has a predicate
 * result is part of a loop that takes the lanes' values in turn. Elsewhere the compiler knows
 * that all lanes have one value, so each lane can simply keep its own copy. */
void sass_translate_r2ur(SassTranslator *t) {
    bool keeps_flag = sass_accept(t, "OR");
    Operand flag = sass_take_optional_predicate_result(t), result = sass_take_result(t, U32),
            value = sass_take_source(t, U32);
    if (flag.kind || t->instruction.predicate.kind)
        sass_emit(t, OP_r2ur, MODIFIERS(U32), OPERANDS(result, flag),
                  OPERANDS(value, keeps_flag && flag.kind ? flag : operand_constant(PRED, 0)));
    else
        sass_assign(t, result, value);
}

/* S2R, S2UR and CS2R read a special register. CS2R reads 64 bits unless it has .32. */
void sass_translate_s2r(SassTranslator *t) {
    /* clang-format off */
    static const struct { const char *name; SpecialRegister special; } specials[] = {
        {"TID.X", SPECIAL_TID_X}, {"TID.Y", SPECIAL_TID_Y}, {"TID.Z", SPECIAL_TID_Z},
        {"CTAID.X", SPECIAL_CTAID_X}, {"CTAID.Y", SPECIAL_CTAID_Y}, {"CTAID.Z", SPECIAL_CTAID_Z},
        {"LANEID", SPECIAL_LANEID}, {"EQMASK", SPECIAL_LANEMASK_EQ}, {"LTMASK", SPECIAL_LANEMASK_LT},
        {"LEMASK", SPECIAL_LANEMASK_LE}, {"GTMASK", SPECIAL_LANEMASK_GT}, {"GEMASK", SPECIAL_LANEMASK_GE},
        {"VIRTUALSMID", SPECIAL_SMID}, {"CLOCKLO", SPECIAL_CLOCK64}, {"CLOCKHI", SPECIAL_CLOCK_HIGH},
        {"GLOBALTIMERLO", SPECIAL_TIMER}, {"GLOBALTIMERHI", SPECIAL_TIMER_HIGH}};
    /* clang-format on */
    Type type = *t->name.at == 'C' && !sass_accept(t, "32") ? U64 : U32;
    Operand result = sass_take_result(t, type), value = {0};
    Span name = sass_take_text(t);
    /* Every cluster has one block, and a stack may grow down to address 0. */
    if (sass_word_position(name, "SRZ SR_CgaCtaId SR_LMEMHIOFF SR_SWINHI"))
        value = operand_constant(type, span_equals(name, "SR_SWINHI") ? WINDOW_SHARED : 0);
    sass_take_prefix(&name, "SR_");
    for (size_t i = 0; i < COUNT(specials); i++)
        if (span_equals(name, specials[i].name))
            value = (Operand){.kind = OPERAND_SPECIAL, .type = type, .index = specials[i].special};
    if (span_equals(name, "VIRTID"))
        value = MICRO_OP(t, shl, MODIFIERS(U32),
                         (Operand){.kind = OPERAND_SPECIAL, .type = U32, .index = SPECIAL_WARPID},
                         operand_constant(U32, 8));
    if (!value.kind)
        sass_reject(t);
    sass_assign(t, result, value);
}
