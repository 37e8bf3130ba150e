/* Registers, constants and their signs. */
#include "frontend/sass/translator.h"

#include <ctype.h>

/* The one after the last of a kind reads as zero or as true. */
static const struct {
    const char *prefix, *blank;
    int first, count;
    bool are_predicates;
} FILES[] = {{"R", "Z", 0, 255, false},
             {"UR", "Z", FIRST_UNIFORM, 63, false},
             {"P", "T", FIRST_PREDICATE, 7, true},
             {"UP", "T", FIRST_UNIFORM_PREDICATE, 7, true},
             {"B", "Z", FIRST_BARRIER, 16, false}};

bool has_word(const Translator *t) {
    return t->next_word < t->word_count;
}

Span take_text(Translator *t) {
    if (!has_word(t))
        refuse_instruction(t);
    return t->words[t->next_word++];
}

static bool is_immediate(Span text) {
    if (!take_prefix(&text, "-"))
        take_prefix(&text, "+");
    return (text.length && isdigit((unsigned char)*text.at)) || place_in(text, "INF QNAN SNAN");
}

Word parse_word(Span text) {
    if (is_immediate(text))
        return (Word){.core = text};
    Word word = {.minus = take_prefix(&text, "-")};
    word.inverted = take_prefix(&text, "~") || take_prefix(&text, "!");
    word.absolute = take_prefix(&text, "|");
    const char *end = text.at;
    for (int depth = 0; end < span_end(text) && (depth || !strchr(".|", *end)); end++)
        depth += (*end == '[' || *end == '(') - (*end == ']' || *end == ')');
    word.core = span_between(text, text.at, end);
    word.suffix = span_between(text, end, span_end(text));
    /* The operand cache changes no value. */
    while (take_prefix(&word.suffix, "|") || take_prefix(&word.suffix, ".") ||
           take_prefix(&word.suffix, "reuse"))
        continue;
    if (word.suffix.length && word.suffix.at[word.suffix.length - 1] == '|')
        word.suffix.length--;
    return word;
}

bool at_predicate(const Translator *t) {
    Span core = has_word(t) ? parse_word(t->words[t->next_word]).core : span_literal("");
    take_prefix(&core, "U");
    return core.length == 2 && *core.at == 'P' && core.at[1] != 'R';
}

/* Its kind is OPERAND_NONE if the text is no register. */
static Operand register_named(const Translator *t, Span text, Type type) {
    for (size_t i = 0; i < COUNT(FILES); i++) {
        Span rest = text;
        int64_t number = 0;
        if (!take_prefix(&rest, FILES[i].prefix) || FILES[i].are_predicates != (type == PRED))
            continue;
        if (span_equals(rest, FILES[i].blank))
            return literal(type, type == PRED);
        if (!read_integer(rest, &number) || number < 0 ||
            number >= FILES[i].count - (type_bytes(type) == 8))
            refuse_instruction(t);
        return numbered(FILES[i].first + (int)number, type);
    }
    return (Operand){0};
}

Operand register_after(const Translator *t, Operand first, int count) {
    if (first.kind != OPERAND_REGISTER)
        return first;
    if (first.index + count + first.paired >=
        (first.index < FIRST_UNIFORM ? FIRST_UNIFORM : FIRST_PREDICATE))
        refuse_instruction(t);
    first.index += count;
    return first;
}

/* A float is printed in decimals, and a NaN with no payload, so its bits come from the encoding. */
static Operand immediate_value(Translator *t, Span text, Type type) {
    int64_t number = 0;
    if (take_prefix(&text, "32@lo") || take_prefix(&text, "32@hi")) {
        bool is_upper = text.at[-1] == 'i';
        Operand address = symbol_value(t, text);
        return is_upper ? upper_half(PART(t, mov, AS(U64), address))
                        : lower_half(PART(t, mov, AS(U64), address));
    }
    if (is_float(type))
        return literal(type, t->line->words[0] >> 32 << (type == F64 ? 32 : 0));
    if (type == PRED || !read_integer(text, &number))
        refuse_instruction(t);
    return literal(type, type_bytes(type) == 8 ? (uint64_t)number : (uint32_t)number);
}

Operand word_value(Translator *t, Word word, Type type) {
    Operand operand = register_named(t, word.core, type);
    if (operand.kind)
        return operand;
    if (is_immediate(word.core))
        return immediate_value(t, word.core, type);
    int64_t offset = 0;
    if (type == PRED || !is_literal(bank_address(t, word.core, type_bytes(type), &offset), 0))
        refuse_instruction(t);
    return (Operand){OPERAND_PARAMETER, type, .value = (uint64_t)offset};
}

static Operand with_bits(Translator *t, Opcode opcode, Operand value, uint64_t mask) {
    Type bits = type_bytes(value.type) == 8 ? U64 : U32;
    Operand changed = value.kind == OPERAND_CONSTANT
                          ? literal(bits, opcode == OP_and  ? value.value & mask
                                          : opcode == OP_or ? value.value | mask
                                                            : value.value ^ mask)
                          : add_part(t, opcode, AS(bits), OPERANDS(value, literal(bits, mask)));
    changed.type = value.type;
    return changed;
}

Operand signed_value(Translator *t, Word word, Operand value) {
    Type type = value.type;
    if (is_float(type) ? word.inverted : word.absolute || (word.minus && word.inverted))
        refuse_instruction(t);
    if (!is_float(type))
        return word.inverted
                   ? with_bits(t, OP_xor, value, first_bits(type_bytes(type) == 8 ? 64 : 32))
               : word.minus ? PART(t, neg, AS(type_bytes(type) == 8 ? S64 : S32), value)
                            : value;
    uint64_t signs = is_pair(type) ? 0x80008000 : bit(type_bits(type) - 1);
    if (word.minus)
        return with_bits(t, word.absolute ? OP_or : OP_xor, value, signs);
    return word.absolute ? with_bits(t, OP_and, value, first_bits(type_bits(type)) & ~signs)
                         : value;
}

/* A narrow source may name its byte or its half of the register. */
Operand take_source(Translator *t, Type type) {
    Word word = parse_word(take_text(t));
    int place = place_in(word.suffix, "B0 B1 B2 B3 H0 H0_H0 H1 H1_H1"),
        shift = place > 6   ? 16
                : place > 4 ? 0
                            : 8 * MAX(place - 1, 0);
    if (word.suffix.length && (!place || type_bytes(type) >= 4))
        refuse_instruction(t);
    Operand value = word_value(t, word, shift ? U32 : type);
    value = shift ? PART(t, shr, AS(U32), value, literal(U32, shift)) : value;
    value.type = type;
    return signed_value(t, word, value);
}

Operand take_condition(Translator *t) {
    Word word = parse_word(take_text(t));
    bool is_sign = span_equals(word.suffix, "SIGN");
    if (word.minus || word.absolute || (word.suffix.length && !is_sign))
        refuse_instruction(t);
    Operand value = word_value(t, word, is_sign ? U32 : PRED);
    if (value.kind == OPERAND_CONSTANT)
        return literal(PRED, (is_sign ? value.value >> 31 : value.value) ^ word.inverted);
    value = is_sign ? PART(t, shr, AS(U32), value, literal(U32, 31)) : value;
    value.negated = word.inverted;
    return value;
}

Operand take_predicate(Translator *t) {
    Operand value = take_condition(t);
    bool is_inverted = value.negated;
    value.negated = false;
    return is_inverted ? inverse(t, value) : value;
}

Operand take_result(Translator *t, Type type) {
    Operand operand = register_named(t, take_text(t), type);
    if (!operand.kind)
        refuse_instruction(t);
    return operand.kind == OPERAND_REGISTER ? operand : (Operand){.type = type};
}

Operand optional_predicate_result(Translator *t) {
    return at_predicate(t) ? take_result(t, PRED) : (Operand){.type = PRED};
}

int64_t take_number(Translator *t, int64_t most) {
    int64_t number = 0;
    if (!read_integer(take_text(t), &number) || number < 0 || number > most)
        refuse_instruction(t);
    return number;
}
