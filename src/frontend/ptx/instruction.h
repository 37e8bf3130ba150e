/* Parses one PTX instruction. The opcode's row in isa/opcodes.h says which operands to expect. */
#pragma once

#include "frontend/ptx/parser.h"

/* Parses the instruction at the lexer, and appends it to the kernel. */
void ptx_parse_instruction(PtxParser *parser);
