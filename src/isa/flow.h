/* Control flow: where divergent lanes meet again, and how long each register's value is needed. */
#pragma once

#include "isa/liveness.h"

/* Sets each branch's `rejoin` to its immediate post-dominator. */
void flow_find_reconvergence_points(Arena *arena, Kernel *kernel);

/* A list of integers for each key: the items from starts[key] up to starts[key + 1]. */
typedef struct {
    int *starts, *items;
} IntLists;

/* Writes at most two; the kernel's length stands for its end. A subroutine is a graph of its own:
 * a call leads to the next instruction, and a return to the end. */
int flow_successors(const Kernel *kernel, int pc, int *next);
IntLists flow_predecessors(Arena *arena, const Kernel *kernel);
IntLists flow_group_pairs(Arena *arena, int keys, const int (*pairs)[2], int count);
