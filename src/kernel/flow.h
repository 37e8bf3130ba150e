/* Control flow: where divergent lanes meet again, and how long each register's value is needed. */
#pragma once

#include "kernel/program.h"

/* Sets each branch's `rejoin` to its immediate post-dominator. */
void find_rejoin_points(Program *program);

/* Instruction pc reads at position 2 pc and writes at 2 pc + 1. */
typedef struct {
    int first, last;
    bool read_before_written;
} Lifetime;

void find_lifetimes(const Program *program, Lifetime *lifetimes);
/* Marks the registers whose values a thread at `pc` may still read. */
void find_live_registers(const Program *program, int pc, bool *live);

/* A list of integers for each key: the items from starts[key] up to starts[key + 1]. */
typedef struct {
    int *starts, *items;
} Lists;

/* Writes at most two; the program's length stands for its end. */
int successors(const Program *program, int pc, int *next);
Lists predecessors(Arena *arena, const Program *program);
Lists group_pairs(Arena *arena, int keys, const int (*pairs)[2], int count);
