/* The lines of a program's host code, from its line table. */
#pragma once

#include "base/arena.h"

#include <stdint.h>

typedef struct {
    const char *path; /* null if there is no line */
    int line;
} HostLine;

/* The innermost line of the user's own that the code at an address of a binary comes from. It needs
 * addr2line, whose answer passes through a file in the folder. */
HostLine host_lines_find(Arena *arena, const char *folder, const char *binary, uint64_t address);
