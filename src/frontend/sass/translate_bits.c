/* Moves, logic and shifts. */
#include "frontend/sass/translator.h"

enum { PREDICATES = 7 };

void sass_move(Translator *t) {
    ignore(t, "32 CLEAR");
    Operand result = take_result(t, U32), value = take_source(t, U32);
    if (result.kind && result.index < FIRST_UNIFORM)
        t->known[result.index].number = (uint32_t)value.value;
    give(t, result, value);
}

void sass_select_value(Translator *t) {
    Type type = *t->name.at == 'F' ? F32 : U32;
    Operand result = take_result(t, U32), a = take_source(t, type), b = take_source(t, type);
    give(t, result, choice(t, a, b, take_condition(t)));
}

/* The commonest tables have a quicker opcode. */
static Operand by_table(Translator *t, const Operand in[3], uint64_t table) {
    static const struct {
        uint8_t table;
        Opcode opcode;
    } simple[] = {{0xc0, OP_and}, {0xfc, OP_or}, {0x3c, OP_xor}};
    for (size_t i = 0; i < COUNT(simple); i++)
        if (simple[i].table == table)
            return add_part(t, simple[i].opcode, AS(U32), (OperandList){in, 2});
    return PART(t, lop3, AS(U32), in[0], in[1], in[2], literal(U32, table));
}

/* The predicate tells whether the result is not zero. */
void sass_logic(Translator *t) {
    needs_one_of(t, "LUT");
    bool ands = takes(t, "PAND");
    Operand flag = optional_predicate_result(t), result = take_result(t, U32), in[3];
    for (size_t i = 0; i < COUNT(in); i++)
        in[i] = take_source(t, U32);
    uint64_t table = take_number(t, UINT8_MAX);
    Operand other = take_predicate(t), value = by_table(t, in, table);
    Modifiers test = {U32, .mode = IF_LESS | IF_GREATER,
                      .combine = is_literal(other, ands) ? 0
                                 : ands                  ? REDUCE_AND
                                                         : REDUCE_OR};
    give_all(t, OPERANDS(result, flag),
             (OperandList){
                 (Operand[]){value,
                             flag.kind ? PART(t, setp, test, value, literal(U32, 0), other) : flag},
                 2});
}

void sass_predicate_logic(Translator *t) {
    needs_one_of(t, "LUT");
    Operand results[2], in[3], values[2];
    for (size_t i = 0; i < COUNT(results); i++)
        results[i] = take_result(t, PRED);
    for (size_t i = 0; i < COUNT(in); i++)
        in[i] = take_predicate(t);
    for (size_t i = 0; i < COUNT(results); i++) {
        uint64_t table = take_number(t, UINT8_MAX);
        values[i] = results[i].kind ? by_table(t, in, table) : results[i];
        values[i] = results[i].kind ? PART(t, and, AS(U32), values[i], literal(U32, 1)) : values[i];
    }
    give_all(t, (OperandList){results, 2}, (OperandList){values, 2});
}

/* Shifts high:low, and gives one half. The type sets the longest shift, and the sign. */
void sass_funnel_shift(Translator *t) {
    bool is_left = needs_one_of(t, "L R") == 1, wraps = takes(t, "W"), is_upper = takes(t, "HI");
    Type type = takes_type(t, WORDS | 1 << U64 | 1 << S64, NO_TYPE);
    Operand result = take_result(t, U32), low = take_source(t, U32), by = take_source(t, U32),
            high = take_source(t, U32);
    if (wraps)
        by = PART(t, and, AS(U32), by, literal(U32, type_bits(type) - 1));
    if (is_left != is_upper) {
        give(t, result,
             is_left ? PART(t, shl, AS(U32), low, by)
                     : PART(t, shr, AS(is_signed(type) ? S32 : U32), high, by));
    } else if (type_bytes(type) == 4 || (by.kind == OPERAND_CONSTANT && by.value <= 32)) {
        give(t, result,
             PART(t, shf, AS(U32, .mode = is_left ? SHIFT_LEFT : SHIFT_RIGHT, .clamp = true), low,
                  high, by));
    } else {
        Operand both = PART(t, mov, AS(B64), low, high),
                shifted = add_part(t, is_left ? OP_shl : OP_shr, AS(type), OPERANDS(both, by));
        give(t, result, is_upper ? upper_half(shifted) : lower_half(shifted));
    }
}

void sass_permute(Translator *t) {
    Modifiers modifiers = {U32, .mode = (uint8_t)takes_one_of(t, "F4E B4E RC8 ECL ECR RC16")};
    Operand result = take_result(t, U32), a = take_source(t, U32), selector = take_source(t, U32),
            b = take_source(t, U32);
    give(t, result, PART(t, prmt, modifiers, a, b, selector));
}

static void of_one_source(Translator *t, Opcode opcode, Modifiers modifiers) {
    Operand result = take_result(t, U32), a = take_source(t, U32);
    give(t, result, add_part(t, opcode, modifiers, OPERANDS(a)));
}

void sass_count_ones(Translator *t) {
    of_one_source(t, OP_popc, AS(U32));
}

void sass_find_one(Translator *t) {
    Type type = takes_type(t, WORDS, S32);
    of_one_source(t, OP_bfind, AS(type, .shift_amount = takes(t, "SH")));
}

void sass_reverse(Translator *t) {
    of_one_source(t, OP_brev, AS(U32));
}

void sass_bit_field(Translator *t) {
    Modifiers modifiers = {.type = takes_type(t, WORDS, S32)};
    modifiers.clamp = !takes(t, "W");
    Operand result = take_result(t, U32), a = take_source(t, U32), b = take_source(t, U32);
    give(t, result,
         add_part(t, span_equals(t->name, "BMSK") ? OP_bmsk : OP_szext, modifiers, OPERANDS(a, b)));
}

static void take_all_predicates(Translator *t) {
    if (!span_equals(take_text(t), "PR"))
        refuse_instruction(t);
}

void sass_bits_to_predicates(Translator *t) {
    take_all_predicates(t);
    Operand byte = take_source(t, U8), results[PREDICATES], values[PREDICATES];
    int count = 0;
    EACH_BIT (number, has_word(t) ? take_number(t, UINT8_MAX) & first_bits(PREDICATES)
                                  : first_bits(PREDICATES)) {
        results[count] = numbered(FIRST_PREDICATE + number, PRED);
        values[count++] = PART(t, bfe, AS(U32), byte, literal(U32, number), literal(U32, 1));
    }
    give_all(t, (OperandList){results, count}, (OperandList){values, count});
}

void sass_predicates_to_bits(Translator *t) {
    int first = 8 * takes_one_of(t, "B1 B2 B3");
    Operand result = take_result(t, U32);
    take_all_predicates(t);
    Operand value = has_word(t) ? take_source(t, U32) : literal(U32, 0);
    EACH_BIT (number, has_word(t) ? take_number(t, UINT8_MAX) & first_bits(PREDICATES)
                                  : first_bits(PREDICATES))
        value = PART(t, bfi, AS(U32), numbered(FIRST_PREDICATE + number, PRED), value,
                     literal(U32, first + number), literal(U32, 1));
    give(t, result, value);
}

/* The predicate would mark the lanes whose value is another, but here each keeps its own. */
/* An R2UR with a guard or a predicate stands in a loop that takes the lanes' values in turn.
 * Elsewhere the compiler knows that all lanes have one value. */
void sass_to_uniform(Translator *t) {
    bool keeps_flag = takes(t, "OR");
    Operand flag = optional_predicate_result(t), result = take_result(t, U32),
            value = take_source(t, U32);
    if (flag.kind || t->made.predicate.kind)
        become(t, OP_r2ur, AS(U32), OPERANDS(result, flag),
               OPERANDS(value, keeps_flag && flag.kind ? flag : literal(PRED, 0)));
    else
        give(t, result, value);
}

void sass_read_special(Translator *t) {
    /* clang-format off */
    static const struct { const char *name; SpecialRegister special; } specials[] = {
        {"TID.X", SPECIAL_TID_X}, {"TID.Y", SPECIAL_TID_Y}, {"TID.Z", SPECIAL_TID_Z},
        {"CTAID.X", SPECIAL_CTAID_X}, {"CTAID.Y", SPECIAL_CTAID_Y}, {"CTAID.Z", SPECIAL_CTAID_Z},
        {"LANEID", SPECIAL_LANEID}, {"EQMASK", SPECIAL_LANEMASK_EQ}, {"LTMASK", SPECIAL_LANEMASK_LT},
        {"LEMASK", SPECIAL_LANEMASK_LE}, {"GTMASK", SPECIAL_LANEMASK_GT}, {"GEMASK", SPECIAL_LANEMASK_GE},
        {"VIRTUALSMID", SPECIAL_SMID}, {"CLOCKLO", SPECIAL_CLOCK64}, {"CLOCKHI", SPECIAL_CLOCK_HIGH},
        {"GLOBALTIMERLO", SPECIAL_TIMER}, {"GLOBALTIMERHI", SPECIAL_TIMER_HIGH}};
    /* clang-format on */
    Type type = *t->name.at == 'C' && !takes(t, "32") ? U64 : U32;
    Operand result = take_result(t, type), value = {0};
    Span name = take_text(t);
    /* A block is alone in its cluster, and a stack may grow down to address 0. */
    if (place_in(name, "SRZ SR_CgaCtaId SR_LMEMHIOFF SR_SWINHI"))
        value = literal(type, span_equals(name, "SR_SWINHI") ? WINDOW_SHARED : 0);
    take_prefix(&name, "SR_");
    for (size_t i = 0; i < COUNT(specials); i++)
        if (span_equals(name, specials[i].name))
            value = (Operand){OPERAND_SPECIAL, type, .index = specials[i].special};
    if (span_equals(name, "VIRTID"))
        value = PART(t, shl, AS(U32), (Operand){OPERAND_SPECIAL, U32, .index = SPECIAL_WARPID},
                     literal(U32, 8));
    if (!value.kind)
        refuse_instruction(t);
    give(t, result, value);
}
