/* Parses the declarations of variables in memory. A global or shared variable takes space only
 * once the kernel uses it. */
#pragma once

#include "frontend/ptx/parser.h"

/* Whether the current token starts a variable's declaration. */
bool ptx_at_variable(const PtxParser *parser);
/* Parses a declaration without adding it to a scope. */
PtxVariable ptx_parse_variable(PtxParser *parser, Lexer *lexer);
/* Adds a variable to the current scope. */
void ptx_declare_variable(PtxParser *parser, PtxVariable variable);
/* Gives a .local or .param variable its offset in the thread's local memory. */
void ptx_allocate_local(PtxParser *parser, PtxVariable *variable);
/* Parses and declares a variable inside a function. */
void ptx_parse_body_variable(PtxParser *parser);
/* Parses and declares a variable at the top level of a module. */
void ptx_parse_module_variable(PtxParser *parser, Linkage linkage);
/* Returns null if no variable in scope has the name. */
PtxVariable *ptx_find_variable(PtxParser *parser, Span name);
/* The index of a symbol that belongs to the runtime, such as the heap. The first call adds the
 * symbol. */
int ptx_hidden_symbol(PtxParser *parser, const char *name, StateSpace space, int64_t bytes);
/* A variable's address as an operand. The first use of a global or shared variable adds its
 * symbol to the kernel. */
Operand ptx_variable_address(PtxParser *parser, PtxVariable *variable);
