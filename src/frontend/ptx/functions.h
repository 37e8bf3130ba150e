/* Records a module's functions and kernels. A body is skipped at first, and is parsed at each
 * place that needs its code. */
#pragma once

#include "frontend/ptx/parser.h"

/* Skips one performance-tuning directive, such as .maxntid, with its arguments. */
void ptx_skip_tuning_directive(Lexer *lexer);
/* Parses the heading of a .func or an .entry, and skips its body. */
void ptx_parse_function(PtxParser *parser, bool is_entry, Linkage linkage);
/* Returns null if no function has the name. A function that is only declared has a `length` of
 * 0. */
const PtxFunction *ptx_find_function(const PtxParser *parser, Span name);
/* The value of a pointer to the function, or 0 if the function has no body. */
Operand ptx_function_address(const PtxParser *parser, const PtxFunction *function);
/* Moves to the next item of a list in parentheses. Returns false at the list's end. */
bool ptx_next_in_list(Lexer *list);
/* Parses a function's body in the current scope, which must hold its parameters. Each ret is
 * left with the target TARGET_RETURN. */
void ptx_parse_body(PtxParser *parser, const PtxFunction *function);
/* Points each unresolved ret from instruction `first` on at `target`. */
void ptx_resolve_returns(PtxParser *parser, int first, int target);
