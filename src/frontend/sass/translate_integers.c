#include "frontend/sass/translate_integers.h"

#include "frontend/sass/dispatch.h"
#include "frontend/sass/micro_ops.h"
#include "frontend/sass/modifier_reader.h"
#include "frontend/sass/operand_reader.h"
#include "isa/video.h"

typedef struct {
    Operand value;
    bool is_negated;
} Addend;

/* A sum of up to three terms and two carries in. It has one carry out for each addition. */
typedef struct {
    Operand result, out[2];
    Addend terms[3];
    Operand in[2];
    int term_count, in_count;
} Sum;

static Addend take_term(SassTranslator *t, Type type) {
    OperandText written = sass_split_operand(sass_take_text(t));
    bool is_negated = written.minus;
    if (written.suffix.length)
        sass_reject(t);
    written.minus = false;
    return (Addend){sass_apply_signs(t, written, sass_operand_value(t, written, type)), is_negated};
}

static void add_carry(const SassTranslator *t, Sum *sum, Operand carry) {
    if (!operand_equals(carry, 0) && sum->in_count == (int)COUNT(sum->in))
        sass_reject(t);
    if (!operand_equals(carry, 0))
        sum->in[sum->in_count++] = carry;
}

static bool has_carry_out(const Sum *sum) {
    return sum->out[0].kind || sum->out[1].kind;
}

/* If the sum has a carry out, a negated term is added as its complement plus one, because adding
 * the one can carry. */
static void add_term(SassTranslator *t, Sum *sum, Addend term) {
    if (term.is_negated && has_carry_out(sum)) {
        term = (Addend){sass_apply_signs(t, (OperandText){.inverted = true}, term.value), false};
        add_carry(t, sum, operand_constant(PRED, 1));
    }
    if (!operand_equals(term.value, 0))
        sum->terms[sum->term_count++] = term;
}

static Operand emit_sum_without_carry_out(SassTranslator *t, Sum *sum, Type type) {
    if (sum->terms[0].is_negated && sum->term_count > 1) {
        Addend first = sum->terms[0];
        sum->terms[0] = sum->terms[1];
        sum->terms[1] = first;
    }
    Operand total = operand_constant(type, 0);
    int in = 0;
    for (const Addend *term = sum->terms; term < sum->terms + sum->term_count; term++)
        total = term->is_negated     ? MICRO_OP(t, sub, MODIFIERS(type), total, term->value)
                : term == sum->terms ? term->value
                : in == sum->in_count
                    ? MICRO_OP(t, add, MODIFIERS(type), total, term->value)
                    : sass_add_micro_op(
                          t, OP_addc, MODIFIERS(type),
                          (OperandList){(Operand[]){total, term->value, sum->in[in++]}, 3});
    for (; in < sum->in_count; in++)
        total = MICRO_OP(t, add, MODIFIERS(type), total, sum->in[in]);
    return total;
}

/* Emits the additions, and returns the total. `out` gets the carries out. */
static Operand emit_sum(SassTranslator *t, Sum *sum, Type type, Operand out[2]) {
    out[0] = out[1] = operand_constant(PRED, 0);
    if (!has_carry_out(sum))
        return emit_sum_without_carry_out(t, sum, type);
    Operand total = sum->term_count ? sum->terms[0].value : operand_constant(type, 0);
    int additions = MAX(MAX(sum->term_count - 1, sum->in_count), 1);
    for (int i = 0; i < additions; i++) {
        total =
            MICRO_OP(t, addc, MODIFIERS(type, .carry = true), total,
                     i + 1 < sum->term_count ? sum->terms[i + 1].value : operand_constant(type, 0),
                     i < sum->in_count ? sum->in[i] : operand_constant(PRED, 0));
        out[i] = sass_second_result(t);
    }
    if (additions == 2 && !sum->out[1].kind)
        out[0] = MICRO_OP(t, or, MODIFIERS(PRED), out[0], out[1]);
    return total;
}

static void assign_sum(SassTranslator *t, Sum *sum, Type type, bool is_upper) {
    Operand out[2], total = emit_sum(t, sum, type, out);
    if (is_upper)
        total = sass_high_word(total.paired ? total : MICRO_OP(t, mov, MODIFIERS(U64), total));
    sass_assign_all(t, OPERANDS(sum->result, sum->out[0], sum->out[1]),
                    OPERANDS(total, out[0], out[1]));
}

static Sum start_sum(SassTranslator *t, Type type) {
    Sum sum = {.result = sass_take_result(t, type)};
    for (size_t i = 0; i < COUNT(sum.out); i++)
        sum.out[i] = sass_take_optional_predicate_result(t);
    return sum;
}

static void take_carries(SassTranslator *t, Sum *sum) {
    for (bool is_extended = sass_accept(t, "X"); is_extended && sass_has_operand(t);)
        add_carry(t, sum, sass_take_predicate(t));
}

void sass_translate_iadd3(SassTranslator *t) {
    Type type = sass_accept(t, "64") ? U64 : U32;
    Sum sum = start_sum(t, type);
    for (int i = 0; i < 3; i++)
        add_term(t, &sum, take_term(t, type));
    take_carries(t, &sum);
    assign_sum(t, &sum, type, false);
}

static Type packed_type(SassTranslator *t) {
    return sass_accept(t, "16x2") ? U16X2 : sass_accept_type(t, WORDS | INT_PAIRS, S32);
}

/* Takes a source that may be a packed pair. A minus sign negates each element separately. */
static Operand take_packed(SassTranslator *t, Type type) {
    Addend term = take_term(t, U32);
    return term.is_negated ? MICRO_OP(t, neg, MODIFIERS(is_pair(type) ? S16X2 : S32), term.value)
                           : term.value;
}

/* VIADD is Hopper's two-input add, which also adds packed pairs. */
void sass_translate_viadd(SassTranslator *t) {
    Type type = packed_type(t);
    Operand result = sass_take_result(t, U32), a = take_packed(t, type), b = take_packed(t, type);
    sass_assign(t, result, MICRO_OP(t, add, MODIFIERS(type), a, b));
}

/* LEA computes (a << shift) + b. With .HI the shifted value is the upper half of a 64-bit shift.
 * A minus or ~ before a applies after the shift. */
void sass_translate_lea(SassTranslator *t) {
    bool is_upper = sass_accept(t, "HI"), extends = sass_accept(t, "SX32");
    Sum sum = start_sum(t, U32);
    OperandText written = sass_split_operand(sass_take_text(t));
    Operand a = sass_operand_value(t, written, U32);
    Addend b = take_term(t, U32);
    Operand high = is_upper && !extends ? sass_take_source(t, U32) : a;
    uint64_t shift = sass_take_number(t, 31);
    take_carries(t, &sum);
    if (!is_upper && !has_carry_out(&sum) && !sum.in_count && !written.minus && !written.inverted &&
        !b.is_negated) {
        sass_assign(
            t, sum.result,
            MICRO_OP(t, mad, MODIFIERS(U32), a, operand_constant(U32, bit((int)shift)), b.value));
        return;
    }
    Operand shifted = !is_upper ? MICRO_OP(t, shl, MODIFIERS(U32), a, operand_constant(U32, shift))
                      : extends
                          ? MICRO_OP(t, shr, MODIFIERS(S32), a, operand_constant(U32, 32 - shift))
                          : MICRO_OP(t, shf, MODIFIERS(U32, .mode = SHIFT_LEFT), a, high,
                                     operand_constant(U32, shift));
    add_term(t, &sum,
             (Addend){sass_apply_signs(t, (OperandText){.inverted = written.inverted}, shifted),
                      written.minus});
    add_term(t, &sum, b);
    assign_sum(t, &sum, U32, false);
}

/* IMAD computes a * b + c. With .WIDE or .HI, c has 64 bits, and with .HI the result is the
 * upper half of the sum. */
void sass_translate_imad(SassTranslator *t) {
    enum { WIDE = 1, HIGH };
    sass_ignore(t, "MOV IADD SHL");
    int width = sass_accept_one_of(t, "WIDE HI");
    Modifiers modifiers = {.type = sass_accept_type(t, WORDS, S32), .part = width ? PART_WIDE : 0};
    Type type = width ? U64 : U32;
    Sum sum = start_sum(t, width == WIDE ? U64 : U32);
    Operand a = sass_take_source(t, U32), b = sass_take_source(t, U32);
    Addend c = take_term(t, type);
    take_carries(t, &sum);
    bool is_zero = operand_equals(a, 0) || operand_equals(b, 0),
         is_plain = !width && operand_equals(b, 1);
    if (!is_zero && !is_plain && !has_carry_out(&sum) && !sum.in_count && !c.is_negated) {
        add_term(t, &sum, (Addend){MICRO_OP(t, mad, modifiers, a, b, c.value), false});
    } else {
        if (!is_zero)
            add_term(t, &sum, (Addend){is_plain ? a : MICRO_OP(t, mul, modifiers, a, b), false});
        add_term(t, &sum, c);
    }
    assign_sum(t, &sum, type, width == HIGH);
}

/* IDP is the dot product of bytes: dp4a or dp2a in PTX. */
void sass_translate_idp(SassTranslator *t) {
    bool has_four = sass_expect_one_of(t, "2A 4A") == 2;
    Modifiers modifiers = {.part = has_four ? 0 : (uint8_t)sass_expect_one_of(t, "LO HI")};
    modifiers.type = is_signed(sass_accept_type(t, SUB_WORD_INTEGERS, NO_TYPE)) ? S32 : U32;
    modifiers.second_type = is_signed(sass_accept_type(t, SUB_WORD_INTEGERS, NO_TYPE)) ? S32 : U32;
    sass_translate_simple(t, has_four ? OP_dp4a : OP_dp2a, modifiers, 3);
}

void sass_translate_iabs(SassTranslator *t) {
    sass_translate_simple(t, OP_abs, MODIFIERS(S32), 1);
}

/* The last operand is true for the minimum, and false for the maximum. VIADDMNMX first adds its
 * first two sources. */
void sass_translate_imnmx(SassTranslator *t) {
    Modifiers modifiers = {.type = packed_type(t)};
    modifiers.relu = sass_accept(t, "RELU");
    Operand result = sass_take_result(t, U32), values[3], both[2];
    int count = 0;
    while (!sass_at_predicate(t) && count < 3)
        values[count++] = take_packed(t, modifiers.type);
    if (count != (sass_word_position(t->name, "IMNMX VIMNMX") ? 2 : 3))
        sass_reject(t);
    if (span_equals(t->name, "VIADDMNMX")) {
        values[0] = MICRO_OP(t, add, MODIFIERS(modifiers.type), values[0], values[1]);
        values[1] = values[--count];
    }
    Operand wants_min = sass_take_condition(t);
    for (int is_min = 0; is_min < 2; is_min++) {
        both[is_min] = values[0];
        for (int i = 1; i < count && !operand_equals(wants_min, !is_min); i++)
            both[is_min] = sass_add_micro_op(t, is_min ? OP_min : OP_max, modifiers,
                                             OPERANDS(both[is_min], values[i]));
    }
    sass_assign(t, result, sass_select(t, both[1], both[0], wants_min));
}

void sass_translate_vabsdiff(SassTranslator *t) {
    Type type = sass_accept_type(t, WORDS, S32);
    sass_translate_simple(t, OP_sad, MODIFIERS(type), 3);
}

void sass_translate_vabsdiff4(SassTranslator *t) {
    Type type = sass_accept_type(t, 1 << U8 | 1 << S8, S8) == U8 ? U32 : S32;
    Modifiers modifiers = {.type = U32,
                           .second_type = type,
                           .third_type = type,
                           .combine = sass_accept(t, "ACC") ? REDUCE_ADD : 0};
    VideoControl bytes = {.a_parts = 0x3210,
                          .b_parts = 0x7654,
                          .a_width = 8,
                          .b_width = 8,
                          .result_width = 8,
                          .result_parts = 15};
    Operand result = sass_take_result(t, U32), a = sass_take_source(t, U32),
            b = sass_take_source(t, U32), c = sass_take_source(t, U32);
    sass_assign(t, result,
                MICRO_OP(t, vabsdiff4, modifiers, a, b, c, operand_constant(U64, bytes.bits)));
}
