#include "frontend/sass/dispatch.h"

#include "frontend/sass/operand_reader.h"
#include "frontend/sass/translate_async_copies.h"
#include "frontend/sass/translate_bits.h"
#include "frontend/sass/translate_branches.h"
#include "frontend/sass/translate_collectives.h"
#include "frontend/sass/translate_comparisons.h"
#include "frontend/sass/translate_floats.h"
#include "frontend/sass/translate_integers.h"
#include "frontend/sass/translate_matrices.h"
#include "frontend/sass/translate_memory.h"
#include "frontend/sass/translate_textures.h"

#include <ctype.h>

static const struct {
    const char *name;
    OpClass op_class;
    void (*translate)(SassTranslator *t);
} SASS_OPCODE_TABLE[] = {
#define X(name, op_class, function) {#name, CLASS_##op_class, function},
#define X_WITH_UNIFORM_VARIANT(name, op_class, function)                                           \
    X(name, op_class, function) X(U##name, UNIFORM, function)
    /* clang-format off */
    SASS_ASYNC_COPY_OPCODES(X, X_WITH_UNIFORM_VARIANT)
    SASS_BIT_OPCODES(X, X_WITH_UNIFORM_VARIANT)
    SASS_BRANCH_OPCODES(X, X_WITH_UNIFORM_VARIANT)
    SASS_COLLECTIVE_OPCODES(X, X_WITH_UNIFORM_VARIANT)
    SASS_COMPARISON_OPCODES(X, X_WITH_UNIFORM_VARIANT)
    SASS_FLOAT_OPCODES(X, X_WITH_UNIFORM_VARIANT)
    SASS_INTEGER_OPCODES(X, X_WITH_UNIFORM_VARIANT)
    SASS_MATRIX_OPCODES(X, X_WITH_UNIFORM_VARIANT)
    SASS_MEMORY_OPCODES(X, X_WITH_UNIFORM_VARIANT)
    SASS_TEXTURE_OPCODES(X, X_WITH_UNIFORM_VARIANT)
/* clang-format on */
#undef X_WITH_UNIFORM_VARIANT
#undef X
};

_Noreturn void sass_reject(const SassTranslator *t) {
    error_raise(t->errors, t->line->text,
                "the machine code has a %.*s that Warploom cannot read: %s", QUOTE(t->name),
                instruction_text(&t->instruction, 0).text);
}

static Span take_token(Span *rest) {
    const char *end = rest->at;
    while (end < span_end(*rest) && !isspace((unsigned char)*end))
        end++;
    Span token = span_between(*rest, rest->at, end);
    *rest = span_trim(span_between(*rest, end, span_end(*rest)));
    return token;
}

static void split_line(SassTranslator *t, Span rest) {
    Span mnemonic = take_token(&rest);
    t->name = span_cut(&mnemonic, ".");
    t->unread_modifiers = 0;
    for (int i = 0; mnemonic.at; t->unread_modifiers |= bit(i++)) {
        if (i == MAX_LINE_ITEMS)
            sass_reject(t);
        t->modifier_words[i] = span_cut(&mnemonic, ".");
    }
    /* nvdisasm's notes, such as the targets of a jump table, are dropped. A note and DEPBAR's
     * list in braces have commas that separate no operands. */
    const char *note = span_find(rest, "(*");
    rest = span_trim(span_between(rest, rest.at, note ? note : span_end(rest)));
    for (t->operand_count = t->next_operand = 0; rest.at && rest.length;) {
        if (t->operand_count == MAX_LINE_ITEMS)
            sass_reject(t);
        t->operands[t->operand_count++] = span_cut(&rest, *span_trim(rest).at == '{' ? ";" : ",");
    }
}

/* The control bits start at bit 105 of the 128-bit instruction. */
static ControlBits decode_control_bits(const SassTranslator *t) {
    uint32_t bits = (uint32_t)(t->line->words[1] >> 41);
    ControlBits control = {.stall = bits & 15,
                           .yields = !(bits >> 4 & 1),
                           .write_barrier = bits >> 5 & 7,
                           .read_barrier = bits >> 8 & 7,
                           .wait_mask = bits >> 11 & 63,
                           .depbar_barrier = NO_SCOREBOARD_BARRIER};
    if (control.write_barrier == SCOREBOARD_BARRIERS || control.read_barrier == SCOREBOARD_BARRIERS)
        sass_reject(t);
    return control;
}

void sass_translate_line(SassTranslator *t) {
    Span rest = t->line->text;
    OperandText predicate =
        sass_take_prefix(&rest, "@") ? sass_split_operand(take_token(&rest)) : (OperandText){0};
    t->temporaries = 0;
    split_line(t, rest);
    t->instruction.control = decode_control_bits(t);
    if (predicate.base.at) {
        t->instruction.predicate = sass_operand_value(t, predicate, PRED);
        t->instruction.predicate.negated = predicate.inverted;
    }
    size_t row = 0;
    while (row < COUNT(SASS_OPCODE_TABLE) && !span_equals(t->name, SASS_OPCODE_TABLE[row].name))
        row++;
    if (row == COUNT(SASS_OPCODE_TABLE))
        sass_reject(t);
    t->instruction.op_class = SASS_OPCODE_TABLE[row].op_class;
    if (t->instruction.op_class == CLASS_UNIFORM)
        sass_take_prefix(&t->name, "U");
    SASS_OPCODE_TABLE[row].translate(t);
    if (t->unread_modifiers || sass_has_operand(t))
        sass_reject(t);
    sass_expire_exclusive_mask(t);
}
