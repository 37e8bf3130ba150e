#include "frontend/sass/translate_floats.h"

#include "frontend/sass/dispatch.h"
#include "frontend/sass/micro_ops.h"
#include "frontend/sass/modifier_reader.h"
#include "frontend/sass/operand_reader.h"

enum {
    FLOAT_TYPES = 1 << F16 | 1 << BF16 | FLOATS,
    INTEGERS = WORDS | 1 << U64 | 1 << S64 | SUB_WORD_INTEGERS
};

Type sass_float_type(SassTranslator *t) {
    return *t->name.at == 'F'          ? F32
           : *t->name.at == 'D'        ? F64
           : sass_accept(t, "BF16_V2") ? BF16X2
                                       : F16X2;
}

Operand sass_take_float(SassTranslator *t, Type type) {
    static const uint16_t selectors[] = {0, 0, 0x1010, 0x3232, 0x1032};
    if (!is_pair(type))
        return sass_take_source(t, type);
    OperandText written = sass_split_operand(sass_take_text(t));
    int swizzle = sass_word_position(written.suffix, "H1_H0 H0_H0 H1_H1 H0_H1");
    bool is_single = span_equals(written.suffix, "F32");
    if (written.suffix.length && !swizzle && !is_single)
        sass_reject(t);
    Operand value = sass_operand_value(t, written, is_single ? F32 : type);
    if (value.kind == OPERAND_CONSTANT && !sass_word_position(written.base, "RZ URZ"))
        sass_take_text(t);
    else if (is_single)
        value = MICRO_OP(t, cvt, MODIFIERS(type, .second_type = F32, .round = ROUND_ZERO), value,
                         value);
    else if (selectors[swizzle] && value.kind != OPERAND_CONSTANT)
        value = MICRO_OP(t, prmt, MODIFIERS(U32), value, value,
                         operand_constant(U32, selectors[swizzle]));
    value.type = type;
    return sass_apply_signs(t, written, value);
}

void sass_translate_float_arithmetic(SassTranslator *t) {
    static const uint32_t negative_zeros = 0x80008000;
    Modifiers modifiers = sass_accept_float_modifiers(t, sass_float_type(t));
    modifiers.relu = sass_accept(t, "RELU");
    sass_ignore(t, "MMA");
    Opcode opcode = span_find(t->name, "ADD")   ? OP_add
                    : span_find(t->name, "MUL") ? OP_mul
                                                : OP_fma;
    bool widens = modifiers.type == F16X2 && opcode == OP_add && sass_accept(t, "F32");
    Operand result = sass_take_result(t, modifiers.type), in[3];
    int count = opcode == OP_fma ? 3 : 2;
    for (int i = 0; i < count; i++)
        in[i] = sass_take_float(t, modifiers.type);
    if (modifiers.type == BF16X2)
        t->instruction.op_class = CLASS_BF16;
    /* ptxas converts a half to a float by adding -0, and loads a constant c as -0 × 0 + c. */
    if (widens && !operand_equals(in[0], negative_zeros) && !operand_equals(in[1], negative_zeros))
        sass_reject(t);
    if (widens)
        sass_assign(t, result,
                    MICRO_OP(t, cvt,
                             MODIFIERS(F32, .second_type = F16, .saturate = modifiers.saturate),
                             in[operand_equals(in[0], negative_zeros)]));
    else if (is_pair(modifiers.type) && count == 3 && operand_equals(in[0], negative_zeros) &&
             operand_equals(in[1], 0) && in[2].kind == OPERAND_CONSTANT)
        sass_assign(t, result, in[2]);
    else
        sass_assign(t, result, sass_add_micro_op(t, opcode, modifiers, (OperandList){in, count}));
}

/* MUFU is the special function unit's instruction. It takes the angle of a sine or cosine in
 * turns, not radians. RCP64H and RSQ64H take and give the upper half of a double. */
void sass_translate_mufu(SassTranslator *t) {
    static const Opcode opcodes[] = {OP_sin,   OP_cos,  OP_ex2,  OP_lg2, OP_rcp,
                                     OP_rsqrt, OP_sqrt, OP_tanh, OP_rcp, OP_rsqrt};
    static const float turn = 6.283185307179586F;
    int which = sass_expect_one_of(t, "SIN COS EX2 LG2 RCP RSQ SQRT TANH RCP64H RSQ64H") - 1;
    Opcode opcode = opcodes[which];
    Modifiers modifiers = {.type = sass_accept_type(t, 1 << F16 | 1 << BF16, F32),
                           .approximate = true};
    modifiers.ftz = modifiers.type != F16 && opcode != OP_tanh;
    Operand result = sass_take_result(t, U32), a = sass_take_source(t, modifiers.type);
    if (opcode == OP_sin || opcode == OP_cos)
        a = MICRO_OP(t, mul, MODIFIERS(F32), a, operand_constant(F32, f32_bits(turn)));
    if (which >= (int)COUNT(opcodes) - 2) {
        modifiers.type = F64;
        a = MICRO_OP(t, mov, MODIFIERS(B64), operand_constant(U32, 0), a);
    }
    Operand value = sass_add_micro_op(t, opcode, modifiers, OPERANDS(a));
    sass_assign(t, result, value.paired ? sass_high_word(value) : value);
}

/* F2F, F2I, I2F, I2FP and I2I convert between floats (F) and integers (I). FRND rounds a float
 * to an integral value. */
void sass_translate_conversion(SassTranslator *t) {
    bool rounds = span_equals(t->name, "FRND"), from_float = *t->name.at == 'F',
         to_float = !span_find(t->name, "2I");
    Modifiers modifiers = sass_accept_float_modifiers(
        t, sass_accept_type(t, to_float ? FLOAT_TYPES : INTEGERS, to_float ? F32 : S32));
    modifiers.second_type =
        rounds ? modifiers.type
               : sass_accept_type(t, from_float ? FLOAT_TYPES : INTEGERS, from_float ? F32 : S32);
    modifiers.rounds_to_integer = from_float && (rounds || !to_float);
    if (modifiers.rounds_to_integer)
        modifiers.round = (uint8_t)(ROUND_NEAREST + sass_accept_one_of(t, "TRUNC FLOOR CEIL"));
    sass_ignore(t, "NTZ");
    if (type_bytes(modifiers.type) == 8 || type_bytes(modifiers.second_type) == 8)
        t->instruction.op_class = CLASS_CONVERT64;
    Operand result = sass_take_result(t, modifiers.type),
            a = sass_take_source(t, modifiers.second_type);
    sass_assign(t, result, MICRO_OP(t, cvt, modifiers, a));
}

/* F2FP converts two floats to a packed pair, or one float to tf32. */
void sass_translate_f2fp(SassTranslator *t) {
    Type type = sass_accept_type(t, 1 << F16 | 1 << BF16 | 1 << TF32, F16);
    Modifiers modifiers = sass_accept_float_modifiers(t, type == F16    ? F16X2
                                                         : type == BF16 ? BF16X2
                                                                        : TF32);
    modifiers.second_type = sass_accept_type(t, 1 << F32, F32);
    modifiers.relu = sass_accept(t, "RELU");
    modifiers.satfinite = sass_accept(t, "SATFINITE");
    sass_expect_one_of(t, type == TF32 ? "PACK_B" : "PACK_AB");
    Operand result = sass_take_result(t, U32), a = sass_take_source(t, F32),
            b = type == TF32 ? a : sass_take_source(t, F32);
    sass_assign(t, result, MICRO_OP(t, cvt, modifiers, a, b));
}

/* I2IP is cvt.pack. */
void sass_translate_i2ip(SassTranslator *t) {
    Modifiers modifiers = {.type = sass_accept_type(t, PACKED, NO_TYPE)};
    modifiers.second_type = sass_accept_type(t, 1 << S32, NO_TYPE);
    modifiers.saturate = sass_expect_one_of(t, "SAT");
    sass_translate_simple(t, OP_cvt_pack, modifiers, 3);
}
