/* The file that nvcc is given in place of the user's. nvcc puts its input's name into shell
 * commands and into lists with commas, so only a name of our own is safe. */
#pragma once

#include "toolkit/nvcc.h"

typedef struct {
    const char *path;
    const char *host_options; /* a file of flags for the host compiler, which no shell reads */
    Paths folders;            /* that those flags put on the search path */
    const char *prefix;       /* that makes the user's path absolute, or "" */
} NvccInput;

/* Writes both files into the folder `work`. `text` is the source's. */
NvccInput nvcc_input_write(ErrorContext *errors, const Compilation *compilation, Bytes text,
                           const char *work);
/* nvcc's messages, with the user's names for the files. */
const char *nvcc_input_rename_in(Arena *arena, const NvccInput *input, const char *messages);
