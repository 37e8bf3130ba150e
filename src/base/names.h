/* Finding names: exactly, in a hash table, and nearly, for "did you mean". */
#pragma once

#include "base/error.h"

#include <stdint.h>

typedef struct {
    Span name;
    int64_t value;
    bool used; /* an expression has read it */
} Name;
typedef struct {
    Name *slots;
    int count, room;
} Names;

/* Null if the name is not there. The pointer is good until the next addition. */
Name *names_find(const Names *names, Span name);
void names_set(Names *names, Arena *arena, Span name, int64_t value);
/* Uses any bytes as a name. Returns their value, after giving them `value` if they had none. */
int64_t names_intern(Names *names, Arena *arena, const void *key, size_t size, int64_t value);

/* A search for the name closest to a mistyped one. It starts as {.typed = ...}, and is offered each
 * candidate in turn. */
typedef struct {
    Span typed;
    char best[96];
    int distance;
} Nearest;

void nearest_offer(Nearest *nearest, const char *name);
void nearest_offer_span(Nearest *nearest, Span name);
void nearest_offer_all(Nearest *nearest, const Names *names);
/* "; did you mean 'x'?", or nothing if no name came close. */
Phrase nearest_hint(const Nearest *nearest);

/* The index of a word in a list that ends with a null, or -1. Ignores letter case. */
int names_word_index(Span word, const char *const *words);
/* As names_word_index, but an unknown word is an error that lists the choices. */
int names_choose_word(ErrorContext *errors, Span word, const char *what, const char *const *words);
