/* Writes the file that nvcc is given in place of the user's. nvcc puts its input's name into shell
 * commands and into lists with commas, so only a name that we choose is safe. */
#pragma once

#include "toolkit/nvcc.h"

typedef struct {
    const char *path;
    const char *host_options; /* a file of flags for the host compiler, which no shell reads */
    Paths folders;            /* that those flags put on the search path */
    const char *prefix;       /* that makes the user's path absolute, or "" */
} NvccInput;

/* Writes the input and the host's options into the folder `work`. `text` is the user's source. */
NvccInput nvcc_input_write(ErrorContext *errors, const Compilation *compilation, Bytes text,
                           const char *work);
/* Returns nvcc's messages with the user's names for the files. */
const char *nvcc_input_rename_in(Arena *arena, const NvccInput *input, const char *messages);
