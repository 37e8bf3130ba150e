/* The source files that a module's .file directives name: whether they are the user's, and the
 * text of their lines. */
#pragma once

#include "base/path.h"
#include "isa/kernel.h"

/* The source files that have been read for a module, so that its kernels share one copy of each. */
typedef struct {
    Arena *arena;          /* the module's */
    const Paths *quotable; /* the only files that may be read; null for any */
    Names indices;         /* from a path to its index in `texts` */
    LIST(Span) texts;
} SourceTexts;

/* Whether the file is a header of NVIDIA's or of the system, on this host or on the host that
 * compiled the module. */
bool ptx_source_is_library(Arena *arena, const char *path);
/* Gives each of the kernel's source lines its text, and shortens its path to a file name.
 * `files` are the paths that the source lines point at, in the order of the lines. */
void ptx_source_load_lines(SourceTexts *texts, Kernel *kernel, const Span *files);
