/* Parses PTX operands: registers, special registers, constants, lists in braces, and addresses. */
#pragma once

#include "frontend/ptx/parser.h"

Operand ptx_symbol_address(int symbol);
Operand ptx_register_operand(int index, Type type);
/* The bits of a literal or of a constant expression, as a value of `type`. */
uint64_t ptx_parse_constant(PtxParser *parser, Span text, Type type);
/* Takes an integer expression from `lexer`, and checks its range. `what` names it in an error. */
int64_t ptx_parse_integer(PtxParser *parser, Lexer *lexer, const char *what, int64_t low,
                          int64_t high);
Operand ptx_parse_source(PtxParser *parser, Type type);
/* The sink "_" gives an operand of the kind OPERAND_NONE. */
Operand ptx_parse_result(PtxParser *parser, Type type);
/* Returns register `index` as an operand, and records that it is written with `type`. */
Operand ptx_result_operand(PtxParser *parser, int index, Type type);
/* Parses one result or source, and adds it to the instruction. */
void ptx_parse_operand(PtxParser *parser, Instruction *instruction, bool is_result, Type type);
/* Parses `count` operands in braces, or a vector register with `count` components. */
void ptx_parse_operand_list(PtxParser *parser, Instruction *instruction, bool is_result, Type type,
                            int count);
/* Adds the address's base as a source, and sets the instruction's offset. */
void ptx_parse_address(PtxParser *parser, Instruction *instruction);
/* Parses an address that must be in brackets, and so cannot be an array element such as x[i]. */
void ptx_parse_bracketed_address(PtxParser *parser, Instruction *instruction);
