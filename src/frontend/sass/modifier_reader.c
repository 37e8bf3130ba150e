/* The words after an opcode's dots. Each can be taken once. */
#include "frontend/sass/translator.h"

int place_in(Span word, const char *names) {
    Span rest = span_literal(names);
    for (int place = 1; rest.at; place++) {
        Span name = span_cut(&rest, " ");
        if (name.length == word.length && memcmp(name.at, word.at, word.length) == 0)
            return place;
    }
    return 0;
}

int takes_one_of(Translator *t, const char *names) {
    EACH_BIT (index, t->untaken) {
        int place = place_in(t->modifier_words[index], names);
        if (place) {
            t->untaken &= ~bit(index);
            return place;
        }
    }
    return 0;
}

bool takes(Translator *t, const char *name) {
    return takes_one_of(t, name) != 0;
}

int needs_one_of(Translator *t, const char *names) {
    int place = takes_one_of(t, names);
    if (!place)
        refuse_instruction(t);
    return place;
}

void ignore(Translator *t, const char *names) {
    while (takes_one_of(t, names))
        continue;
}

Type takes_type(Translator *t, int types, Type otherwise) {
    EACH_BIT (index, t->untaken) {
        Type type = type_named(t->modifier_words[index]);
        if (type && has_bit((Set)types, type)) {
            t->untaken &= ~bit(index);
            return type;
        }
    }
    if (!otherwise)
        refuse_instruction(t);
    return otherwise;
}

Modifiers float_form(Translator *t, Type type) {
    Modifiers modifiers = {.type = type};
    modifiers.round = (uint8_t)takes_one_of(t, "RN RZ RM RP");
    modifiers.ftz = takes(t, "FTZ");
    modifiers.saturate = takes(t, "SAT");
    return modifiers;
}
