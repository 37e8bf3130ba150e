/* One line of a listing: its guard, its opcode, and the function that knows that. */
#include "frontend/sass/translator.h"

#include <ctype.h>

static const struct {
    const char *name;
    OpClass op_class;
    void (*translate)(Translator *t);
} ROWS[] = {
#define X(name, op_class, function) {#name, CLASS_##op_class, sass_##function},
#define UNIFORM_TOO(name, op_class, function)                                                      \
    X(name, op_class, function) X(U##name, UNIFORM, function)
    MACHINE_OPCODES(X, UNIFORM_TOO)
#undef UNIFORM_TOO
#undef X
};

_Noreturn void refuse_instruction(const Translator *t) {
    error_raise(t->errors, t->line->text,
                "the machine code has a %.*s that Warploom cannot read: %s", QUOTE(t->name),
                instruction_text(&t->made, 0).text);
}

static Span take_token(Span *rest) {
    const char *end = rest->at;
    while (end < span_end(*rest) && !isspace((unsigned char)*end))
        end++;
    Span token = span_between(*rest, rest->at, end);
    *rest = span_trim(span_between(*rest, end, span_end(*rest)));
    return token;
}

static void split_line(Translator *t, Span rest) {
    Span mnemonic = take_token(&rest);
    t->name = span_cut(&mnemonic, ".");
    t->untaken = 0;
    for (int i = 0; mnemonic.at; t->untaken |= bit(i++)) {
        if (i == MAX_WORDS_IN_LINE)
            refuse_instruction(t);
        t->modifier_words[i] = span_cut(&mnemonic, ".");
    }
    /* Notes such as a table's targets, and DEPBAR's list, have commas of their own. */
    const char *note = span_find(rest, "(*");
    rest = span_trim(span_between(rest, rest.at, note ? note : span_end(rest)));
    for (t->word_count = t->next_word = 0; rest.at && rest.length;) {
        if (t->word_count == MAX_WORDS_IN_LINE)
            refuse_instruction(t);
        t->words[t->word_count++] = span_cut(&rest, *span_trim(rest).at == '{' ? ";" : ",");
    }
}

static ControlBits control_of(const Translator *t) {
    uint32_t bits = (uint32_t)(t->line->words[1] >> 41);
    ControlBits control = {bits & 15,
                           !(bits >> 4 & 1),
                           bits >> 5 & 7,
                           bits >> 8 & 7,
                           bits >> 11 & 63,
                           NO_SCOREBOARD_BARRIER,
                           0};
    if (control.write_barrier == SCOREBOARD_BARRIERS || control.read_barrier == SCOREBOARD_BARRIERS)
        refuse_instruction(t);
    return control;
}

void translate(Translator *t) {
    Span rest = t->line->text;
    Word predicate = take_prefix(&rest, "@") ? parse_word(take_token(&rest)) : (Word){0};
    t->temporaries = 0;
    split_line(t, rest);
    t->made.control = control_of(t);
    if (predicate.core.at) {
        t->made.predicate = word_value(t, predicate, PRED);
        t->made.predicate.negated = predicate.inverted;
    }
    size_t row = 0;
    while (row < COUNT(ROWS) && !span_equals(t->name, ROWS[row].name))
        row++;
    if (row == COUNT(ROWS))
        refuse_instruction(t);
    t->made.op_class = ROWS[row].op_class;
    if (t->made.op_class == CLASS_UNIFORM)
        take_prefix(&t->name, "U");
    ROWS[row].translate(t);
    if (t->untaken || has_word(t))
        refuse_instruction(t);
    sass_expire_members(t);
}
