/* Checks which types a PTX opcode takes, and which modifiers may be combined with each other and
 * with the types. */
#pragma once

#include "isa/kernel.h"

/* Whether the PTX ISA allows this combination of opcode, types and modifiers. */
bool ptx_modifiers_are_compatible(Opcode opcode, const Modifiers *modifiers);
/* How many types the mnemonic has given. */
int ptx_count_types(const Modifiers *modifiers);
/* Raises an error at the mnemonic `word` unless it gives the number and kinds of types that the
 * opcode takes. */
void ptx_check_types(ErrorContext *errors, Span word, Opcode opcode, const Modifiers *modifiers);
