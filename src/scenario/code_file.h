/* A file with a kernel in it: PTX, the short form, or CUDA source, which is compiled. */
#pragma once

#include "toolkit/fatbin.h"
#include "toolkit/nvcc.h"

typedef struct {
    const Source *source; /* as it lies on the disk */
    Span text;            /* to parse */
    Bytes cubin;          /* if it was compiled */
} CodeFile;

/* `compilation` says how to compile CUDA source. It needs no path, and its capability may be 0. */
CodeFile code_file_read(ErrorContext *errors, Span path, Compilation compilation);
