/* What a program's launches add up to, kernel by kernel. */
#pragma once

#include "cuda/session/launch_record.h"

typedef struct {
    LaunchRecord longest; /* or the first that did not finish */
    int64_t launches;
    double microseconds, weighted_occupancy; /* the second is that times the occupancy */
    bool has_other_shapes, is_estimated;
} KernelRow;

typedef struct {
    Arena *arena;
    LIST(KernelRow) rows;
    Names by_name;
    int64_t launches, unfinished, saved;
    double microseconds;
} KernelTable;

void kernel_table_add(KernelTable *table, const LaunchRecord *record);
void kernel_table_print(FILE *out, KernelTable *table, const char *gpu);
