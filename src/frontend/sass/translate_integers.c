/* Sums and products of integers. A carry is a predicate. */
#include "frontend/sass/translator.h"
#include "isa/video.h"

typedef struct {
    Operand value;
    bool is_negated;
} Addend;

/* A sum of up to three terms and two carries. It has as many carries out as it has additions. */
typedef struct {
    Operand result, out[2];
    Addend terms[3];
    Operand in[2];
    int term_count, in_count;
} Sum;

static Addend take_term(Translator *t, Type type) {
    Word word = parse_word(take_text(t));
    bool is_negated = word.minus;
    if (word.suffix.length)
        refuse_instruction(t);
    word.minus = false;
    return (Addend){signed_value(t, word, word_value(t, word, type)), is_negated};
}

static void add_carry(const Translator *t, Sum *sum, Operand carry) {
    if (!is_literal(carry, 0) && sum->in_count == (int)COUNT(sum->in))
        refuse_instruction(t);
    if (!is_literal(carry, 0))
        sum->in[sum->in_count++] = carry;
}

static bool carries(const Sum *sum) {
    return sum->out[0].kind || sum->out[1].kind;
}

/* A negated term is its complement plus one, which can carry. */
static void add_term(Translator *t, Sum *sum, Addend term) {
    if (term.is_negated && carries(sum)) {
        term = (Addend){signed_value(t, (Word){.inverted = true}, term.value), false};
        add_carry(t, sum, literal(PRED, 1));
    }
    if (!is_literal(term.value, 0))
        sum->terms[sum->term_count++] = term;
}

static Operand plain_sum(Translator *t, Sum *sum, Type type) {
    if (sum->terms[0].is_negated && sum->term_count > 1) {
        Addend first = sum->terms[0];
        sum->terms[0] = sum->terms[1];
        sum->terms[1] = first;
    }
    Operand total = literal(type, 0);
    int in = 0;
    for (const Addend *term = sum->terms; term < sum->terms + sum->term_count; term++)
        total = term->is_negated     ? PART(t, sub, AS(type), total, term->value)
                : term == sum->terms ? term->value
                : in == sum->in_count
                    ? PART(t, add, AS(type), total, term->value)
                    : add_part(t, OP_addc, AS(type),
                               (OperandList){(Operand[]){total, term->value, sum->in[in++]}, 3});
    for (; in < sum->in_count; in++)
        total = PART(t, add, AS(type), total, sum->in[in]);
    return total;
}

/* Returns the value, and sets the carries that the results want. */
static Operand work_out(Translator *t, Sum *sum, Type type, Operand out[2]) {
    out[0] = out[1] = literal(PRED, 0);
    if (!carries(sum))
        return plain_sum(t, sum, type);
    Operand total = sum->term_count ? sum->terms[0].value : literal(type, 0);
    int additions = MAX(MAX(sum->term_count - 1, sum->in_count), 1);
    for (int i = 0; i < additions; i++) {
        total = PART(t, addc, AS(type, .carry = true), total,
                     i + 1 < sum->term_count ? sum->terms[i + 1].value : literal(type, 0),
                     i < sum->in_count ? sum->in[i] : literal(PRED, 0));
        out[i] = second_result(t);
    }
    if (additions == 2 && !sum->out[1].kind)
        out[0] = PART(t, or, AS(PRED), out[0], out[1]);
    return total;
}

static void give_sum(Translator *t, Sum *sum, Type type, bool is_upper) {
    Operand out[2], total = work_out(t, sum, type, out);
    if (is_upper)
        total = upper_half(total.paired ? total : PART(t, mov, AS(U64), total));
    give_all(t, OPERANDS(sum->result, sum->out[0], sum->out[1]), OPERANDS(total, out[0], out[1]));
}

static Sum start_sum(Translator *t, Type type) {
    Sum sum = {.result = take_result(t, type)};
    for (size_t i = 0; i < COUNT(sum.out); i++)
        sum.out[i] = optional_predicate_result(t);
    return sum;
}

static void take_carries(Translator *t, Sum *sum) {
    for (bool is_extended = takes(t, "X"); is_extended && has_word(t);)
        add_carry(t, sum, take_predicate(t));
}

void sass_add_three(Translator *t) {
    Type type = takes(t, "64") ? U64 : U32;
    Sum sum = start_sum(t, type);
    for (int i = 0; i < 3; i++)
        add_term(t, &sum, take_term(t, type));
    take_carries(t, &sum);
    give_sum(t, &sum, type, false);
}

static Type lane_type(Translator *t) {
    return takes(t, "16x2") ? U16X2 : takes_type(t, WORDS | INT_PAIRS, S32);
}

/* A minus sign negates each half of a pair by itself. */
static Operand take_lanes(Translator *t, Type type) {
    Addend term = take_term(t, U32);
    return term.is_negated ? PART(t, neg, AS(is_pair(type) ? S16X2 : S32), term.value) : term.value;
}

void sass_add_two(Translator *t) {
    Type type = lane_type(t);
    Operand result = take_result(t, U32), a = take_lanes(t, type), b = take_lanes(t, type);
    give(t, result, PART(t, add, AS(type), a, b));
}

/* (a << shift) + b. With .HI it is the upper half of a 64-bit shift. A sign is the shifted value's.
 */
void sass_shift_and_add(Translator *t) {
    bool is_upper = takes(t, "HI"), extends = takes(t, "SX32");
    Sum sum = start_sum(t, U32);
    Word word = parse_word(take_text(t));
    Operand a = word_value(t, word, U32);
    Addend b = take_term(t, U32);
    Operand high = is_upper && !extends ? take_source(t, U32) : a;
    uint64_t shift = take_number(t, 31);
    take_carries(t, &sum);
    if (!is_upper && !carries(&sum) && !sum.in_count && !word.minus && !word.inverted &&
        !b.is_negated) {
        give(t, sum.result, PART(t, mad, AS(U32), a, literal(U32, bit((int)shift)), b.value));
        return;
    }
    Operand shifted = !is_upper ? PART(t, shl, AS(U32), a, literal(U32, shift))
                      : extends
                          ? PART(t, shr, AS(S32), a, literal(U32, 32 - shift))
                          : PART(t, shf, AS(U32, .mode = SHIFT_LEFT), a, high, literal(U32, shift));
    add_term(t, &sum,
             (Addend){signed_value(t, (Word){.inverted = word.inverted}, shifted), word.minus});
    add_term(t, &sum, b);
    give_sum(t, &sum, U32, false);
}

/* With .HI the addend has 64 bits too, and the result is the upper half of the sum. */
void sass_multiply_and_add(Translator *t) {
    ignore(t, "MOV IADD SHL");
    int width = takes_one_of(t, "WIDE HI");
    Modifiers modifiers = {takes_type(t, WORDS, S32), .part = width ? PART_WIDE : 0};
    Type type = width ? U64 : U32;
    Sum sum = start_sum(t, width == 1 ? U64 : U32);
    Operand a = take_source(t, U32), b = take_source(t, U32);
    Addend c = take_term(t, type);
    take_carries(t, &sum);
    bool is_zero = is_literal(a, 0) || is_literal(b, 0), is_plain = !width && is_literal(b, 1);
    if (!is_zero && !is_plain && !carries(&sum) && !sum.in_count && !c.is_negated) {
        add_term(t, &sum, (Addend){PART(t, mad, modifiers, a, b, c.value), false});
    } else {
        if (!is_zero)
            add_term(t, &sum, (Addend){is_plain ? a : PART(t, mul, modifiers, a, b), false});
        add_term(t, &sum, c);
    }
    give_sum(t, &sum, type, width == 2);
}

void sass_dot_bytes(Translator *t) {
    const int narrow = 1 << U8 | 1 << S8 | 1 << U16 | 1 << S16;
    bool has_four = needs_one_of(t, "2A 4A") == 2;
    Modifiers modifiers = {.part = has_four ? 0 : (uint8_t)needs_one_of(t, "LO HI")};
    modifiers.type = is_signed(takes_type(t, narrow, NO_TYPE)) ? S32 : U32;
    modifiers.second_type = is_signed(takes_type(t, narrow, NO_TYPE)) ? S32 : U32;
    Operand result = take_result(t, U32), a = take_source(t, U32), b = take_source(t, U32),
            c = take_source(t, U32);
    give(t, result, add_part(t, has_four ? OP_dp4a : OP_dp2a, modifiers, OPERANDS(a, b, c)));
}

void sass_magnitude(Translator *t) {
    Operand result = take_result(t, U32), a = take_source(t, U32);
    give(t, result, PART(t, abs, AS(S32), a));
}

/* The last operand is true for the least. */
void sass_extreme_integer(Translator *t) {
    Modifiers modifiers = {.type = lane_type(t)};
    modifiers.relu = takes(t, "RELU");
    Operand result = take_result(t, U32), values[3], both[2];
    int count = 0;
    while (!at_predicate(t) && count < 3)
        values[count++] = take_lanes(t, modifiers.type);
    if (count != (place_in(t->name, "IMNMX VIMNMX") ? 2 : 3))
        refuse_instruction(t);
    if (span_equals(t->name, "VIADDMNMX")) {
        values[0] = PART(t, add, AS(modifiers.type), values[0], values[1]);
        values[1] = values[--count];
    }
    Operand wants_least = take_condition(t);
    for (int is_least = 0; is_least < 2; is_least++) {
        both[is_least] = values[0];
        for (int i = 1; i < count && !is_literal(wants_least, !is_least); i++)
            both[is_least] = add_part(t, is_least ? OP_min : OP_max, modifiers,
                                      OPERANDS(both[is_least], values[i]));
    }
    give(t, result, choice(t, both[1], both[0], wants_least));
}

void sass_difference(Translator *t) {
    Type type = takes_type(t, WORDS, S32);
    Operand result = take_result(t, U32), a = take_source(t, U32), b = take_source(t, U32),
            c = take_source(t, U32);
    give(t, result, PART(t, sad, AS(type), a, b, c));
}

void sass_byte_differences(Translator *t) {
    Type type = takes_type(t, 1 << U8 | 1 << S8, S8) == U8 ? U32 : S32;
    Modifiers modifiers = {U32, type, type, .combine = takes(t, "ACC") ? REDUCE_ADD : 0};
    VideoControl bytes = {.a_parts = 0x3210, 0x7654, 8, 8, 8, 15, 0, 0};
    Operand result = take_result(t, U32), a = take_source(t, U32), b = take_source(t, U32),
            c = take_source(t, U32);
    give(t, result, PART(t, vabsdiff4, modifiers, a, b, c, literal(U64, bytes.bits)));
}
