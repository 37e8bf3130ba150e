/* Parses the body of a kernel or function: labels, blocks in braces, .rept and other directives. */
#pragma once

#include "frontend/ptx/parser.h"

/* Counts one more level of braces, .rept or calls against the limit. The caller decrements
 * parser->nesting. */
void ptx_enter_nesting(PtxParser *parser, Span where);
/* Stops at a token of the kind `until`. TOKEN_DIRECTIVE stands for ".endr". */
void ptx_parse_statements(PtxParser *parser, char until);
/* Points each branch at its label, and each remaining ret and exit at the kernel's end. */
void ptx_resolve_branches(PtxParser *parser);
