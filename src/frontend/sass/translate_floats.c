/* Floating-point arithmetic and conversions. */
#include "frontend/sass/translator.h"

enum {
    REALS = 1 << F16 | 1 << BF16 | FLOATS,
    INTEGERS = WORDS | 1 << U64 | 1 << S64 | 1 << U16 | 1 << S16 | 1 << U8 | 1 << S8
};

Type real_type(Translator *t) {
    return *t->name.at == 'F'    ? F32
           : *t->name.at == 'D'  ? F64
           : takes(t, "BF16_V2") ? BF16X2
                                 : F16X2;
}

/* A pair may be made of either half of a register, of two numbers, or on Volta of a float. */
Operand take_real(Translator *t, Type type) {
    static const uint16_t selectors[] = {0, 0, 0x1010, 0x3232, 0x1032};
    if (!is_pair(type))
        return take_source(t, type);
    Word word = parse_word(take_text(t));
    int swizzle = place_in(word.suffix, "H1_H0 H0_H0 H1_H1 H0_H1");
    bool is_single = span_equals(word.suffix, "F32");
    if (word.suffix.length && !swizzle && !is_single)
        refuse_instruction(t);
    Operand value = word_value(t, word, is_single ? F32 : type);
    if (value.kind == OPERAND_CONSTANT && !place_in(word.core, "RZ URZ"))
        take_text(t);
    else if (is_single)
        value = PART(t, cvt, AS(type, F32, .round = ROUND_ZERO), value, value);
    else if (selectors[swizzle] && value.kind != OPERAND_CONSTANT)
        value = PART(t, prmt, AS(U32), value, value, literal(U32, selectors[swizzle]));
    value.type = type;
    return signed_value(t, word, value);
}

void sass_calculate(Translator *t) {
    static const uint32_t negative_zeros = 0x80008000;
    Modifiers modifiers = float_form(t, real_type(t));
    modifiers.relu = takes(t, "RELU");
    ignore(t, "MMA");
    Opcode opcode = span_find(t->name, "ADD")   ? OP_add
                    : span_find(t->name, "MUL") ? OP_mul
                                                : OP_fma;
    bool widens = modifiers.type == F16X2 && opcode == OP_add && takes(t, "F32");
    Operand result = take_result(t, modifiers.type), in[3];
    int count = opcode == OP_fma ? 3 : 2;
    for (int i = 0; i < count; i++)
        in[i] = take_real(t, modifiers.type);
    if (modifiers.type == BF16X2)
        t->made.op_class = CLASS_BF16;
    /* The compiler converts a half by adding -0, and loads a constant as -0 × 0 + c. */
    if (widens && !is_literal(in[0], negative_zeros) && !is_literal(in[1], negative_zeros))
        refuse_instruction(t);
    if (widens)
        give(t, result,
             PART(t, cvt, AS(F32, F16, .saturate = modifiers.saturate),
                  in[is_literal(in[0], negative_zeros)]));
    else if (is_pair(modifiers.type) && count == 3 && is_literal(in[0], negative_zeros) &&
             is_literal(in[1], 0) && in[2].kind == OPERAND_CONSTANT)
        give(t, result, in[2]);
    else
        give(t, result, add_part(t, opcode, modifiers, (OperandList){in, count}));
}

/* The angle of a sine is in turns. The forms for doubles take and give the upper half. */
void sass_approximate(Translator *t) {
    static const Opcode opcodes[] = {OP_sin,   OP_cos,  OP_ex2,  OP_lg2, OP_rcp,
                                     OP_rsqrt, OP_sqrt, OP_tanh, OP_rcp, OP_rsqrt};
    static const float turn = 6.283185307179586F;
    int which = needs_one_of(t, "SIN COS EX2 LG2 RCP RSQ SQRT TANH RCP64H RSQ64H") - 1;
    Opcode opcode = opcodes[which];
    Modifiers modifiers = {takes_type(t, 1 << F16 | 1 << BF16, F32), .approximate = true};
    modifiers.ftz = modifiers.type != F16 && opcode != OP_tanh;
    Operand result = take_result(t, U32), a = take_source(t, modifiers.type);
    if (opcode == OP_sin || opcode == OP_cos)
        a = PART(t, mul, AS(F32), a, literal(F32, f32_bits(turn)));
    if (which >= (int)COUNT(opcodes) - 2) {
        modifiers.type = F64;
        a = PART(t, mov, AS(B64), literal(U32, 0), a);
    }
    Operand value = add_part(t, opcode, modifiers, OPERANDS(a));
    give(t, result, value.paired ? upper_half(value) : value);
}

void sass_convert(Translator *t) {
    bool rounds = span_equals(t->name, "FRND"), from_real = *t->name.at == 'F',
         to_real = !span_find(t->name, "2I");
    Modifiers modifiers =
        float_form(t, takes_type(t, to_real ? REALS : INTEGERS, to_real ? F32 : S32));
    modifiers.second_type =
        rounds ? modifiers.type
               : takes_type(t, from_real ? REALS : INTEGERS, from_real ? F32 : S32);
    modifiers.rounds_to_integer = from_real && (rounds || !to_real);
    if (modifiers.rounds_to_integer)
        modifiers.round = (uint8_t)(ROUND_NEAREST + takes_one_of(t, "TRUNC FLOOR CEIL"));
    ignore(t, "NTZ");
    if (type_bytes(modifiers.type) == 8 || type_bytes(modifiers.second_type) == 8)
        t->made.op_class = CLASS_CONVERT64;
    Operand result = take_result(t, modifiers.type), a = take_source(t, modifiers.second_type);
    give(t, result, PART(t, cvt, modifiers, a));
}

void sass_pack_reals(Translator *t) {
    Type type = takes_type(t, 1 << F16 | 1 << BF16 | 1 << TF32, F16);
    Modifiers modifiers = float_form(t, type == F16 ? F16X2 : type == BF16 ? BF16X2 : TF32);
    modifiers.second_type = takes_type(t, 1 << F32, F32);
    modifiers.relu = takes(t, "RELU");
    modifiers.satfinite = takes(t, "SATFINITE");
    needs_one_of(t, type == TF32 ? "PACK_B" : "PACK_AB");
    Operand result = take_result(t, U32), a = take_source(t, F32),
            b = type == TF32 ? a : take_source(t, F32);
    give(t, result, PART(t, cvt, modifiers, a, b));
}

void sass_pack_integers(Translator *t) {
    Modifiers modifiers = {.type = takes_type(t, PACKED, NO_TYPE)};
    modifiers.second_type = takes_type(t, 1 << S32, NO_TYPE);
    modifiers.saturate = needs_one_of(t, "SAT");
    Operand result = take_result(t, U32), a = take_source(t, U32), b = take_source(t, U32),
            c = take_source(t, U32);
    give(t, result, PART(t, cvt_pack, modifiers, a, b, c));
}
