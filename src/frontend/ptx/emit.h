/* Appends instructions to the kernel, along with any further instructions that their text
 * implies. */
#pragma once

#include "frontend/ptx/parser.h"

/* Starts a further instruction that the text of `site` implies, with the predicate and source
 * line of `site`. */
Instruction ptx_implied_instruction(const Instruction *site, Opcode opcode, Type type);
/* Gives the instruction its timing class and any pending label, and appends it. */
void ptx_append_instruction(PtxParser *parser, Instruction instruction);
/* Appends an instruction whose text ends at the last token taken. */
void ptx_emit(PtxParser *parser, const Instruction *instruction);
