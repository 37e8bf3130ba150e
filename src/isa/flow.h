/* A kernel's control flow graph, and the reconvergence points at which divergent lanes meet
 * again. */
#pragma once

#include "isa/kernel.h"

/* Sets each branch's `reconvergence_pc` to its immediate post-dominator. */
void flow_find_reconvergence_points(Arena *arena, Kernel *kernel);

/* A list of integers for each key, stored as compressed sparse rows: a key's list runs from
 * items[starts[key]] up to items[starts[key + 1]]. */
typedef struct {
    int *starts, *items;
} IntLists;

/* Writes the instructions that may follow `pc` to `next`, and returns their number, which is at
 * most two. The kernel's length stands for its end. A subroutine is a separate graph: a call
 * leads to the next instruction, and a return leads to the kernel's end. */
int flow_successors(const Kernel *kernel, int pc, int *next);
/* For each instruction, and for the kernel's end, the instructions that may come just before it. */
IntLists flow_predecessors(Arena *arena, const Kernel *kernel);
/* Groups {key, value} pairs by key. Every key is less than `keys`. */
IntLists flow_group_pairs(Arena *arena, int keys, const int (*pairs)[2], int count);
