/* Evaluates the initializers of a module's variables, which hold numbers and the addresses of
 * variables and functions. */
#pragma once

#include "frontend/ptx/parser.h"

/* Gives the variable's symbol its initial contents and relocations. */
void ptx_initialize_variable(PtxParser *parser, const PtxVariable *variable);
