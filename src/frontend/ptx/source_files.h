/* The files that a module's .file directives name: whose they are, and what their lines say. */
#pragma once

#include "base/path.h"
#include "isa/kernel.h"

/* Whether the file is a header of NVIDIA's or of the system, here or on the machine that compiled
 * the module. */
bool ptx_source_is_library(Arena *arena, const char *path);
/* Gives each origin the text of its line, and shortens its file to a name. `files` are the paths
 * that the origins point at, in the same order. If `quotable` is given, no other file is read. */
void ptx_source_load_lines(Arena *arena, Kernel *kernel, const Span *files, const Paths *quotable);
