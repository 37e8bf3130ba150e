/* Splits one line of a SASS listing into its predicate, opcode, modifiers and operands, decodes
 * its control bits, and calls the opcode's translation function. */
#pragma once

#include "frontend/sass/translator.h"

/* Translates t->line into t->instruction. */
void sass_translate_line(SassTranslator *t);
/* Raises the error that the current instruction cannot be read. */
_Noreturn void sass_reject(const SassTranslator *t);
