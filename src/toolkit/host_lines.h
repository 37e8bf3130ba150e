/* Finds the source line of an address in a program's host code. */
#pragma once

#include "base/arena.h"

#include <stdint.h>

typedef struct {
    const char *path; /* null if there is no line */
    int line;
} HostLine;

/* Follows inlined calls outwards to the first line that is the user's own. It runs addr2line, whose
 * answer passes through a file in `folder`. */
HostLine host_lines_find(Arena *arena, const char *folder, const char *binary, uint64_t address);
