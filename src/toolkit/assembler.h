/* Turns PTX into a listing of SASS with ptxas and nvdisasm, and keeps the listing in the user's
 * cache. */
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

/* Says which tool is missing and where to get it. Empty if none is. */
Phrase assembler_missing_tool(Arena *arena);
/* Says why the GPU can run no SASS, or is empty. If the listing `is_stored` in a file, the GPU's
 * compute capability does not matter. */
Phrase assembler_gpu_obstacle(const GpuConfig *gpu, bool is_stored);
/* Whether the PTX is so long that it is quicker to assemble only the kernel that is wanted. */
bool assembler_prefers_one_kernel(const Span *texts, int count);
Span assembler_list_ptx(ErrorContext *errors, const Assembly *assembly);
/* The listing of a cubin that is already assembled. */
Span assembler_list_cubin(ErrorContext *errors, Bytes cubin, int chip);
