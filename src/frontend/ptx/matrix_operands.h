/* Parses the operands of the tensor cores' instructions: mma, wmma, ldmatrix, stmatrix and
 * movmatrix. The shape and the types decide how many registers each operand has. */
#pragma once

#include "frontend/ptx/parser.h"

/* If the instruction has an address, the address is its first source. A wmma load or store has
 * the stride as its second source. */
void ptx_parse_matrix_operands(PtxParser *parser, Instruction *instruction);
