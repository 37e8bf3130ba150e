/* Gets the names and types of an optimized kernel. nvcc writes them only with -G, but they are the
 * same in both builds, so we compile the source a second time. */
#pragma once

#include "debug/debug_info.h"
#include "toolkit/nvcc.h"

/* Returns the types in the form of debug/text_form.h. `first` is the compilation of the optimized
 * build. The result is empty if the second build fails, since the types can also be guessed. */
const char *second_build_types(Arena *arena, Compilation first);

/* A source of debug information that makes the second builds of these files when it is first
 * asked. `first` has all but their paths. What it allocates belongs to `arena`. */
DebugSource second_build_on_demand(Arena *arena, Compilation first, Paths sources);
