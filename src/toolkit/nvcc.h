/* Compiles a .cu file with NVIDIA's compiler, and keeps the result in the user's cache. */
#pragma once

#include "host/files.h"
#include "host/process.h"

/* The headers that a task gives to its submissions. */
typedef struct {
    Paths files;
    Paths folders; /* in which an #include looks for them */
} TaskHeaders;

typedef struct {
    Span place; /* for errors about the file as a whole */
    const char *path;
    const char *flags;  /* the user's, as a shell would split them; or null */
    int64_t capability; /* of the GPU, as 80 for 8.0 */
    bool is_program;    /* linked with the shared runtime; or else a fat binary of its kernels */
    SignalSource watcher;
    const char *log; /* is set to what nvcc printed, if it ran, now or for the cache */
    TaskHeaders headers;
    bool is_submission; /* which may read no other files than those, and the system's headers */
} Compilation;

/* Makes a program use the runtime that it finds. The old kind of run path would come before ours.
 */
#define LINKING_FLAGS "--cudart=shared -Xlinker=--enable-new-dtags"

/* For a GPU that has none. */
enum { DEFAULT_CAPABILITY = 80 };

bool nvcc_is_source(const char *path);
/* Returns the result's path. An error is nvcc's first, or the host's fault. */
const char *nvcc_compile(ErrorContext *errors, Compilation *compilation);
