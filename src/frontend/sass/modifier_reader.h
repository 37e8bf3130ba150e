/* Consumes the modifiers of a SASS instruction: the words after the opcode's dots, such as E and
 * 64 in LDG.E.64. Each modifier can be consumed once.
 *
 * A `names` argument lists names with spaces between them, and a position in such a list counts
 * from 1. */
#pragma once

#include "frontend/sass/translator.h"

/* The position of `word` in `names`, or 0. */
int sass_word_position(Span word, const char *names);
/* Consumes the modifier if the instruction has it. */
bool sass_accept(SassTranslator *t, const char *name);
/* Consumes the first modifier that is in `names`, and returns its position there; or returns 0. */
int sass_accept_one_of(SassTranslator *t, const char *names);
/* Works as sass_accept_one_of does, but rejects the instruction if it has none of the names. */
int sass_expect_one_of(SassTranslator *t, const char *names);
/* Consumes every modifier that is in `names`. */
void sass_ignore(SassTranslator *t, const char *names);
/* Consumes the first modifier that is a type in the bit set `types`. If there is none, returns
 * `otherwise`, or rejects the instruction if `otherwise` is NO_TYPE. */
Type sass_accept_type(SassTranslator *t, int types, Type otherwise);
/* Consumes FTZ, SAT and the rounding mode. */
Modifiers sass_accept_float_modifiers(SassTranslator *t, Type type);
