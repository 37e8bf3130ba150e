/* Parses a PTX mnemonic, such as ld.global.v4.f32, into an opcode with its modifiers and types. */
#pragma once

#include "isa/kernel.h"

/* Returns the opcode of `word`, and fills `modifiers`. Raises an error, with a suggestion, for a
 * mnemonic that is not valid. */
Opcode ptx_parse_mnemonic(ErrorContext *errors, Span word, Modifiers *modifiers);
