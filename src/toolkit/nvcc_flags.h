/* All the flags that one run of nvcc gets from its user: those of the command, of the environment,
 * and of options files. */
#pragma once

#include "host/files.h"

typedef LIST(const char *) CommandWords;

typedef struct {
    CommandWords given; /* the command's own */
    CommandWords all;   /* in nvcc's order, with each options file replaced by what it holds */
    Paths names;        /* every part of a flag that could name a file or a library */
    Paths folders;      /* those that name a folder, except after -isystem */
    int native_at;      /* the index in `all` of a flag that ends in the target "native", or -1 */
    bool names_target;
    bool debugs_device; /* -G */
} NvccFlags;

/* `flags` is split as a shell would split it, and may be null. */
NvccFlags nvcc_flags_read(Arena *arena, const char *flags);
void nvcc_flags_split(Arena *arena, CommandWords *arguments, const char *text);
