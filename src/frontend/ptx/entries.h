/* Finds the .entry that the user asks for by name, and parses its parameters, directives and
 * body. */
#pragma once

#include "frontend/ptx/parser.h"

/* Builds parser->kernel from the entry called `name`. An empty name means the module's only
 * kernel. Errors about the whole module are reported at `place`. */
void ptx_parse_entry(PtxParser *parser, Span name, Span place);
/* Whether a kernel is in the namespace of CUB or Thrust. Merely including either library adds
 * such a kernel to a module. */
bool ptx_is_library_kernel(Span mangled);
