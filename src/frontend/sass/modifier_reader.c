#include "frontend/sass/modifier_reader.h"

#include "frontend/sass/dispatch.h"

int sass_word_position(Span word, const char *names) {
    Span rest = span_literal(names);
    for (int place = 1; rest.at; place++) {
        Span name = span_cut(&rest, " ");
        if (name.length == word.length && memcmp(name.at, word.at, word.length) == 0)
            return place;
    }
    return 0;
}

int sass_accept_one_of(SassTranslator *t, const char *names) {
    EACH_BIT (index, t->unread_modifiers) {
        int place = sass_word_position(t->modifier_words[index], names);
        if (place) {
            t->unread_modifiers &= ~bit(index);
            return place;
        }
    }
    return 0;
}

bool sass_accept(SassTranslator *t, const char *name) {
    return sass_accept_one_of(t, name) != 0;
}

int sass_expect_one_of(SassTranslator *t, const char *names) {
    int place = sass_accept_one_of(t, names);
    if (!place)
        sass_reject(t);
    return place;
}

void sass_ignore(SassTranslator *t, const char *names) {
    while (sass_accept_one_of(t, names))
        continue;
}

Type sass_accept_type(SassTranslator *t, int types, Type otherwise) {
    EACH_BIT (index, t->unread_modifiers) {
        Type type = type_named(t->modifier_words[index]);
        if (type && has_bit((Bitmask)types, type)) {
            t->unread_modifiers &= ~bit(index);
            return type;
        }
    }
    if (!otherwise)
        sass_reject(t);
    return otherwise;
}

Modifiers sass_accept_float_modifiers(SassTranslator *t, Type type) {
    Modifiers modifiers = {.type = type};
    modifiers.round = (uint8_t)sass_accept_one_of(t, "RN RZ RM RP");
    modifiers.ftz = sass_accept(t, "FTZ");
    modifiers.saturate = sass_accept(t, "SAT");
    return modifiers;
}
