/* Gathers all the flags that a user gives one run of nvcc: on the command line, in the environment,
 * and in options files. */
#pragma once

#include "host/files.h"

typedef LIST(const char *) CommandWords;

typedef struct {
    CommandWords given; /* on the command line */
    CommandWords all;   /* in nvcc's order, with each options file replaced by what it holds */
    Paths names;        /* every part of a flag that could name a file or a library */
    Paths folders;      /* the names that are folders, except after -isystem */
    int native_at;      /* the index in `all` of a flag that ends in the target "native", or -1 */
    bool names_target;  /* -arch or -gencode */
    bool debugs_device; /* -G */
} NvccFlags;

/* `flags` is split as a shell would split it, and may be null. */
NvccFlags nvcc_flags_read(Arena *arena, const char *flags);
/* Splits the text as a shell would, and adds the words that are not empty. It may be null. */
void nvcc_flags_split(Arena *arena, CommandWords *arguments, const char *text);
/* The user's flags, which may be null, with -G. */
const char *nvcc_flags_for_debugging(Arena *arena, const char *flags);
/* The same with no -G. */
const char *nvcc_flags_for_speed(Arena *arena, const char *flags);
