/* Consumes the operands of a SASS instruction from left to right: registers, immediates and
 * constant-bank words, with their signs. */
#pragma once

#include "frontend/sass/translator.h"

/* An operand as it is written, split into its pieces: -|R4|.H1_H1, ~c[0x0][0x160] or !P0. */
typedef struct {
    Span base, suffix;              /* "R4" and "H1_H1" */
    bool minus, absolute, inverted; /* -x, |x|, and ~x or !x */
} OperandText;

/* Whether any operand is left. */
bool sass_has_operand(const SassTranslator *t);
/* Whether the next operand is a predicate register. */
bool sass_at_predicate(const SassTranslator *t);
/* Takes the next operand as text. */
Span sass_take_text(SassTranslator *t);
OperandText sass_split_operand(Span text);
/* The operand's value without its signs. RZ is the constant 0, and PT is the constant 1. */
Operand sass_operand_value(SassTranslator *t, OperandText written, Type type);
/* Emits the micro-ops for the operand's -, ~ and |x|, and returns the changed value. */
Operand sass_apply_signs(SassTranslator *t, OperandText written, Operand value);
/* Takes a source with its signs applied. A source of less than 32 bits may name a byte or a half
 * of its register. */
Operand sass_take_source(SassTranslator *t, Type type);
/* Takes a predicate source. A "!" only sets Operand.negated, so the caller must heed that flag. */
Operand sass_take_condition(SassTranslator *t);
/* Takes a predicate source as the value 0 or 1, with any "!" applied. */
Operand sass_take_predicate(SassTranslator *t);
/* Takes a result register. RZ and PT discard a result, and give the kind OPERAND_NONE. */
Operand sass_take_result(SassTranslator *t, Type type);
/* Takes a predicate result if a predicate comes next. Otherwise returns the kind OPERAND_NONE. */
Operand sass_take_optional_predicate_result(SassTranslator *t);
/* Takes an immediate from 0 to `most`. */
int64_t sass_take_number(SassTranslator *t, int64_t most);
/* The register `count` places after `first`. A constant or an absent operand is returned
 * unchanged. */
Operand sass_register_after(const SassTranslator *t, Operand first, int count);
