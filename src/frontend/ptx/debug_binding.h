/* Ties a module's debug information to a kernel that has been built from the module. */
#pragma once

#include "frontend/ptx/parser.h"

/* Reads the DWARF in the module's own texts, if it was built with -G and came with no information.
 * Damaged DWARF is no error, since the kernels can run without it. */
void ptx_read_debug_info(ErrorContext *errors, PtxModule *module);
/* Gives the kernel its parameters' names and types, and for a build with -G its scopes. */
void ptx_bind_debug_info(PtxParser *parser, const PtxModule *module);
