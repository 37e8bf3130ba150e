/* Builds a SASS kernel's constant banks, and resolves the symbols that the banks and the code
 * name.
 *
 * Bank 0 holds what the driver tells a kernel, such as the block's size, and then the kernel's
 * parameters. Bank 2 holds literals and jump tables, bank 3 the __constant__ variables, and bank
 * 4 the addresses of the other variables. */
#pragma once

#include "frontend/sass/translator.h"

/* Lays out and fills the banks, and lists the words that only a launch can fill. */
void sass_build_constant_banks(SassTranslator *t);
/* Parses an operand such as "c[0x3][R2+0x10]". Returns the index register, or the constant 0 if
 * there is no index. `offset` gets the fixed part, as an offset in SassInfo.banks. */
Operand sass_constant_address(SassTranslator *t, Span text, int bytes, int64_t *offset);
/* The name of the driver's routine, such as vprintf, whose address bank 4 holds at `offset`; or
 * an empty span. */
Span sass_driver_routine_at(const SassTranslator *t, int64_t offset);
/* The address that a label or a variable stands for, as in "`(.L_x_3)" or "(kernel +
 * .L_x_3@srel)". */
Operand sass_symbol_value(SassTranslator *t, Span text);
/* Emits micro-ops that turn a function pointer made by PTX code into the pointer that the SASS
 * uses for that function: an offset in bank 2's table if `is_index`, and else a code address. */
Operand sass_convert_function_pointer(SassTranslator *t, Operand pointer, bool is_index);
