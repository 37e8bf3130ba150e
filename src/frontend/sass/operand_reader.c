#include "frontend/sass/operand_reader.h"

#include "frontend/sass/constant_banks.h"
#include "frontend/sass/dispatch.h"
#include "frontend/sass/micro_ops.h"
#include "frontend/sass/modifier_reader.h"

#include <ctype.h>

/* The register files. Each has a further register, such as RZ or PT, that always reads as zero
 * or as true. */
static const struct {
    const char *prefix, *constant_suffix;
    int first, count;
    bool are_predicates;
} REGISTER_FILES[] = {{"R", "Z", 0, 255, false},
                      {"UR", "Z", FIRST_UNIFORM, 63, false},
                      {"P", "T", FIRST_PREDICATE, 7, true},
                      {"UP", "T", FIRST_UNIFORM_PREDICATE, 7, true},
                      {"B", "Z", FIRST_CONVERGENCE_BARRIER, 16, false}};

bool sass_has_operand(const SassTranslator *t) {
    return t->next_operand < t->operand_count;
}

Span sass_take_text(SassTranslator *t) {
    if (!sass_has_operand(t))
        sass_reject(t);
    return t->operands[t->next_operand++];
}

static bool is_immediate(Span text) {
    if (!sass_take_prefix(&text, "-"))
        sass_take_prefix(&text, "+");
    return (text.length && isdigit((unsigned char)*text.at)) ||
           sass_word_position(text, "INF QNAN SNAN");
}

OperandText sass_split_operand(Span text) {
    if (is_immediate(text))
        return (OperandText){.base = text};
    OperandText written = {.minus = sass_take_prefix(&text, "-")};
    written.inverted = sass_take_prefix(&text, "~") || sass_take_prefix(&text, "!");
    written.absolute = sass_take_prefix(&text, "|");
    const char *end = text.at;
    for (int depth = 0; end < span_end(text) && (depth || !strchr(".|", *end)); end++)
        depth += (*end == '[' || *end == '(') - (*end == ']' || *end == ')');
    written.base = span_between(text, text.at, end);
    written.suffix = span_between(text, end, span_end(text));
    /* .reuse steers the operand reuse cache, which changes no value. */
    while (sass_take_prefix(&written.suffix, "|") || sass_take_prefix(&written.suffix, ".") ||
           sass_take_prefix(&written.suffix, "reuse"))
        continue;
    if (written.suffix.length && written.suffix.at[written.suffix.length - 1] == '|')
        written.suffix.length--;
    return written;
}

bool sass_at_predicate(const SassTranslator *t) {
    Span base = sass_has_operand(t) ? sass_split_operand(t->operands[t->next_operand]).base
                                    : span_literal("");
    sass_take_prefix(&base, "U");
    return base.length == 2 && *base.at == 'P' && base.at[1] != 'R';
}

/* The result's kind is OPERAND_NONE if the text is not a register. */
static Operand register_named(const SassTranslator *t, Span text, Type type) {
    for (size_t i = 0; i < COUNT(REGISTER_FILES); i++) {
        Span rest = text;
        int64_t number = 0;
        if (!sass_take_prefix(&rest, REGISTER_FILES[i].prefix) ||
            REGISTER_FILES[i].are_predicates != (type == PRED))
            continue;
        if (span_equals(rest, REGISTER_FILES[i].constant_suffix))
            return operand_constant(type, type == PRED);
        if (!sass_read_integer(rest, &number) || number < 0 ||
            number >= REGISTER_FILES[i].count - (type_bytes(type) == 8))
            sass_reject(t);
        return sass_register(REGISTER_FILES[i].first + (int)number, type);
    }
    return (Operand){0};
}

Operand sass_register_after(const SassTranslator *t, Operand first, int count) {
    if (first.kind != OPERAND_REGISTER)
        return first;
    if (first.index + count + first.paired >=
        (first.index < FIRST_UNIFORM ? FIRST_UNIFORM : FIRST_PREDICATE))
        sass_reject(t);
    first.index += count;
    return first;
}

/* nvdisasm prints a float in decimal, and a NaN without its payload, so a float's bits are taken
 * from the instruction's encoding. */
static Operand immediate_value(SassTranslator *t, Span text, Type type) {
    int64_t number = 0;
    if (sass_take_prefix(&text, "32@lo") || sass_take_prefix(&text, "32@hi")) {
        bool is_upper = text.at[-1] == 'i';
        Operand address = sass_symbol_value(t, text);
        return is_upper ? sass_high_word(MICRO_OP(t, mov, MODIFIERS(U64), address))
                        : sass_low_word(MICRO_OP(t, mov, MODIFIERS(U64), address));
    }
    if (is_float(type))
        return operand_constant(type, t->line->words[0] >> 32 << (type == F64 ? 32 : 0));
    if (type == PRED || !sass_read_integer(text, &number))
        sass_reject(t);
    return operand_constant(type, type_bytes(type) == 8 ? (uint64_t)number : (uint32_t)number);
}

Operand sass_operand_value(SassTranslator *t, OperandText written, Type type) {
    Operand operand = register_named(t, written.base, type);
    if (operand.kind)
        return operand;
    if (is_immediate(written.base))
        return immediate_value(t, written.base, type);
    int64_t offset = 0;
    if (type == PRED ||
        !operand_equals(sass_constant_address(t, written.base, type_bytes(type), &offset), 0))
        sass_reject(t);
    return (Operand){.kind = OPERAND_PARAMETER, .type = type, .value = (uint64_t)offset};
}

static Operand apply_mask(SassTranslator *t, Opcode opcode, Operand value, uint64_t mask) {
    Type bits = type_bytes(value.type) == 8 ? U64 : U32;
    Operand changed = value.kind == OPERAND_CONSTANT
                          ? operand_constant(bits, opcode == OP_and  ? value.value & mask
                                                   : opcode == OP_or ? value.value | mask
                                                                     : value.value ^ mask)
                          : sass_add_micro_op(t, opcode, MODIFIERS(bits),
                                              OPERANDS(value, operand_constant(bits, mask)));
    changed.type = value.type;
    return changed;
}

Operand sass_apply_signs(SassTranslator *t, OperandText written, Operand value) {
    Type type = value.type;
    if (is_float(type) ? written.inverted : written.absolute || (written.minus && written.inverted))
        sass_reject(t);
    if (!is_float(type))
        return written.inverted
                   ? apply_mask(t, OP_xor, value, first_bits(type_bytes(type) == 8 ? 64 : 32))
               : written.minus
                   ? MICRO_OP(t, neg, MODIFIERS(type_bytes(type) == 8 ? S64 : S32), value)
                   : value;
    uint64_t signs = is_pair(type) ? 0x80008000 : bit(type_bits(type) - 1);
    if (written.minus)
        return apply_mask(t, written.absolute ? OP_or : OP_xor, value, signs);
    return written.absolute ? apply_mask(t, OP_and, value, first_bits(type_bits(type)) & ~signs)
                            : value;
}

Operand sass_take_source(SassTranslator *t, Type type) {
    OperandText written = sass_split_operand(sass_take_text(t));
    int place = sass_word_position(written.suffix, "B0 B1 B2 B3 H0 H0_H0 H1 H1_H1"),
        shift = place > 6   ? 16
                : place > 4 ? 0
                            : 8 * MAX(place - 1, 0);
    if (written.suffix.length && (!place || type_bytes(type) >= 4))
        sass_reject(t);
    Operand value = sass_operand_value(t, written, shift ? U32 : type);
    value = shift ? MICRO_OP(t, shr, MODIFIERS(U32), value, operand_constant(U32, shift)) : value;
    value.type = type;
    return sass_apply_signs(t, written, value);
}

Operand sass_take_condition(SassTranslator *t) {
    OperandText written = sass_split_operand(sass_take_text(t));
    bool is_sign = span_equals(written.suffix, "SIGN");
    if (written.minus || written.absolute || (written.suffix.length && !is_sign))
        sass_reject(t);
    Operand value = sass_operand_value(t, written, is_sign ? U32 : PRED);
    if (value.kind == OPERAND_CONSTANT)
        return operand_constant(PRED,
                                (is_sign ? value.value >> 31 : value.value) ^ written.inverted);
    value = is_sign ? MICRO_OP(t, shr, MODIFIERS(U32), value, operand_constant(U32, 31)) : value;
    value.negated = written.inverted;
    return value;
}

Operand sass_take_predicate(SassTranslator *t) {
    Operand value = sass_take_condition(t);
    bool is_inverted = value.negated;
    value.negated = false;
    return is_inverted ? sass_not(t, value) : value;
}

Operand sass_take_result(SassTranslator *t, Type type) {
    Operand operand = register_named(t, sass_take_text(t), type);
    if (!operand.kind)
        sass_reject(t);
    return operand.kind == OPERAND_REGISTER ? operand : (Operand){.type = type};
}

Operand sass_take_optional_predicate_result(SassTranslator *t) {
    return sass_at_predicate(t) ? sass_take_result(t, PRED) : (Operand){.type = PRED};
}

int64_t sass_take_number(SassTranslator *t, int64_t most) {
    int64_t number = 0;
    if (!sass_read_integer(sass_take_text(t), &number) || number < 0 || number > most)
        sass_reject(t);
    return number;
}
