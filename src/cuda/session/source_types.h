/* Brings the types of a program's source to the runtime, which names addresses with them.
 *
 * They take a second build. A session that saves launches always needs them, so `exec` makes that
 * build beside the first. Any other session needs them only to word a fault or a hazard, so there
 * the runtime makes the build when it comes to one. */
#pragma once

#include "cuda/session/session.h"
#include "debug/debug_info.h"
#include "toolkit/nvcc.h"

/* Does the work of nvcc_compile, and sets the path of `program` to the result. Returns the types,
 * if `wanted` is set and the build is optimized, or else null. */
const char *source_types_compile_program(ErrorContext *errors, Compilation *program, bool wanted);
/* Tells the runtime the program's source, and its types unless they are null. */
void source_types_pass_on(Arena *arena, const Session *session, const char *source,
                          const char *types);
/* For the runtime: the types of the module that has these texts of PTX. */
DebugSource source_types_find(ErrorContext *errors, const Session *session, const Span *texts,
                              int count);
