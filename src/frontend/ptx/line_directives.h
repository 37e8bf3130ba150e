/* Ties instructions to lines of the CUDA source, by the .file and .loc directives.
 *
 * Code that was inlined from a header of the CUDA toolkit or of the system is charged to the
 * user's line that called it. */
#pragma once

#include "frontend/ptx/parser.h"

void ptx_parse_file_directive(PtxParser *parser);
void ptx_parse_loc_directive(PtxParser *parser);
/* The `source_line` for the next instruction, or -1. Until ptx_resolve_source_lines runs, it is
 * an index into parser->locations. */
int ptx_current_source_line(PtxParser *parser);
/* Builds kernel.source_lines, sorted and without repeats, and points each instruction at its
 * line. The lines have whole paths and no text until ptx_source_load_lines completes them. */
void ptx_resolve_source_lines(PtxParser *parser);
