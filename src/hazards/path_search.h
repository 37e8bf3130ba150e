/* Questions about the control flow around barriers. */
#pragma once

#include "isa/flow.h"

/* A depth-first search that can be repeated at the cost of only what it visits. */
typedef struct {
    const Kernel *kernel;
    int *stack;
    int *visited; /* for each instruction, the number of the last search that came to it */
    int searches;
} PathSearch;

PathSearch path_search_start(Arena *arena, const Kernel *kernel);
/* Whether a thread can get from one instruction to another with no barrier on the way.
 * __syncwarp counts as a barrier if `within_warp`. */
bool path_search_avoids_barriers(PathSearch *search, int from, int to, bool within_warp);
/* Whether a barrier lies between a branch and the point where its sides meet again. With -1, any
 * barrier will do. */
bool path_search_encloses_barrier(PathSearch *search, int branch, int barrier);
/* Whether one of the marked instructions lies between a branch and its reconvergence point. */
bool path_search_encloses_any(PathSearch *search, int branch, const bool *goals);
/* Whether the code from here on takes no further decision before it ends. */
bool path_search_leads_straight_out(const Kernel *kernel, int pc);
