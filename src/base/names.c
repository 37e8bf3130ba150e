#include "base/names.h"

#include "base/bits.h"

#include <ctype.h>
#include <string.h>

enum { LONGEST_COMPARED = 64 };

static Name *slot_for(const Names *names, Span name) {
    uint64_t hash = 0;
    for (int i = 0; i < name.length; i++)
        hash = hash_mix(hash, (unsigned char)name.at[i]);
    for (;; hash++) {
        Name *slot = &names->slots[hash & (names->room - 1)];
        if (!slot->name.at ||
            (slot->name.length == name.length && memcmp(slot->name.at, name.at, name.length) == 0))
            return slot;
    }
}

Name *names_find(const Names *names, Span name) {
    Name *slot = names->room ? slot_for(names, name) : NULL;
    return slot && slot->name.at ? slot : NULL;
}

void names_set(Names *names, Arena *arena, Span name, int64_t value) {
    if (names->count * 4 >= names->room * 3) {
        Names old = *names;
        names->room = MAX(4, old.room * 2);
        names->slots = NEW(arena, Name, names->room);
        for (int i = 0; i < old.room; i++)
            if (old.slots[i].name.at)
                *slot_for(names, old.slots[i].name) = old.slots[i];
    }
    Name *slot = slot_for(names, name);
    names->count += !slot->name.at;
    *slot = (Name){name, value, false};
}

static bool same_letter(char a, char b) {
    return tolower((unsigned char)a) == tolower((unsigned char)b);
}

/* The edit distance, counting insertions, deletions, changes and swaps of neighbours. */
static int edit_distance(Span a, Span b) {
    uint8_t cost[LONGEST_COMPARED + 1][LONGEST_COMPARED + 1] = {{0}};
    for (int i = 0; i <= a.length; i++) {
        for (int j = 0; j <= b.length; j++) {
            int best = i + j;
            if (i > 0 && j > 0)
                best = MIN(MIN(cost[i - 1][j], cost[i][j - 1]) + 1,
                           cost[i - 1][j - 1] + !same_letter(a.at[i - 1], b.at[j - 1]));
            if (i > 1 && j > 1 && same_letter(a.at[i - 1], b.at[j - 2]) &&
                same_letter(a.at[i - 2], b.at[j - 1]))
                best = MIN(best, cost[i - 2][j - 2] + 1);
            cost[i][j] = (uint8_t)best;
        }
    }
    return cost[a.length][b.length];
}

int64_t names_intern(Names *names, Arena *arena, const void *key, size_t size, int64_t value) {
    const Name *known = names_find(names, (Span){.at = key, .length = (int)size});
    if (!known)
        names_set(names, arena, (Span){.at = arena_string(arena, key, size), .length = (int)size},
                  value);
    return known ? known->value : value;
}

void nearest_offer_span(Nearest *nearest, Span name) {
    Span typed = nearest->typed;
    if (typed.length == 0 || typed.length > LONGEST_COMPARED || name.length > LONGEST_COMPARED)
        return;
    int distance = edit_distance(typed, name);
    int longer = MAX(typed.length, name.length);
    bool is_part = typed.length >= 3 && name.length >= 3 &&
                   (span_find(name, phrase("%.*s", typed.length, typed.at).text) ||
                    span_find(typed, phrase("%.*s", name.length, name.at).text));
    bool close = is_part || (distance < longer && distance <= (longer + 2) / 3);
    if (close && (!*nearest->best || distance < nearest->distance)) {
        snprintf(nearest->best, sizeof nearest->best, "%.*s", name.length, name.at);
        nearest->distance = distance;
    }
}

void nearest_offer(Nearest *nearest, const char *name) {
    nearest_offer_span(nearest, span_literal(name));
}

void nearest_offer_all(Nearest *nearest, const Names *names) {
    for (int i = 0; i < names->room; i++)
        if (names->slots[i].name.at)
            nearest_offer_span(nearest, names->slots[i].name);
}

Phrase nearest_hint(const Nearest *nearest) {
    return *nearest->best ? phrase("; did you mean '%s'?", nearest->best) : (Phrase){""};
}

int names_word_index(Span word, const char *const *words) {
    for (int i = 0; words[i]; i++)
        if (span_is(word, words[i]))
            return i;
    return -1;
}

int names_choose_word(ErrorContext *errors, Span word, const char *what, const char *const *words) {
    int index = names_word_index(word, words);
    if (index >= 0)
        return index;
    Nearest nearest = {.typed = word};
    Phrase choices = {""};
    for (int i = 0; words[i]; i++) {
        nearest_offer(&nearest, words[i]);
        phrase_add(&choices, "%s%s", i ? ", " : "", words[i]);
    }
    error_raise(errors, word, "unknown %s '%.*s'%s (choices: %s)%s", what, QUOTE(word),
                error_quotes_hint(word), choices.text, nearest_hint(&nearest).text);
}
