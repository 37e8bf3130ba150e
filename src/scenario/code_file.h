/* Reads a file that holds a kernel: PTX, the short form of PTX, or CUDA source, which nvcc
 * compiles. */
#pragma once

#include "debug/debug_info.h"
#include "toolkit/fatbin.h"
#include "toolkit/nvcc.h"

typedef struct {
    const Source *source;     /* as it lies on the disk */
    Span text;                /* the PTX */
    Bytes cubin;              /* empty unless it was compiled */
    const char *compiler_log; /* null unless it was compiled */
    DebugSource debug;        /* gives nothing unless it was compiled, and is no submission */
} CodeFile;

/* `compilation` says how to compile CUDA source. Its path is not used, and a capability of 0 stands
 * for the default. */
CodeFile code_file_read(ErrorContext *errors, Span path, Compilation compilation);
