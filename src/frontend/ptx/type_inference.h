/* Infers the types that PTX drops: it declares every pointer as a u64, and every array as an
 * array of bytes. */
#pragma once

#include "frontend/ptx/parser.h"

/* Takes the parameters' types from the kernel's mangled name. It reads only a plain C++
 * function, and stops at the first parameter that is not a built-in type or a pointer to a
 * built-in type. */
void ptx_read_mangled_types(Kernel *kernel);
/* Follows each 64-bit parameter through moves and additions to the accesses that use it as an
 * address. */
void ptx_infer_parameter_types(PtxParser *parser);
/* Follows each variable's address through moves and additions to the accesses that show its
 * element type. */
void ptx_infer_symbol_types(PtxParser *parser);
