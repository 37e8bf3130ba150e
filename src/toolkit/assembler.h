/* Makes a listing of machine code with ptxas and nvdisasm, and keeps it in the user's cache. */
#pragma once

#include "gpu/config.h"
#include "host/files.h"

typedef struct {
    Span place;        /* for errors */
    const Span *texts; /* of PTX; several are linked */
    int count;
    int chip;   /* 80 for sm_80 */
    Span entry; /* the one kernel that is wanted, or empty for all */
} Assembly;

/* Why there can be no listing on this system, or nothing. */
Phrase assembler_missing_tool(Arena *arena);
/* Why the GPU can run no machine code, or nothing. With a stored listing its chip does not matter.
 */
Phrase assembler_gpu_obstacle(const GpuConfig *gpu, bool is_stored);
/* Whether the texts are so long that one kernel at a time is the quicker way. */
bool assembler_prefers_one_kernel(const Span *texts, int count);
Span assembler_list_ptx(ErrorContext *errors, const Assembly *assembly);
/* The listing of a cubin that is already assembled. */
Span assembler_list_cubin(ErrorContext *errors, Bytes cubin, int chip);
