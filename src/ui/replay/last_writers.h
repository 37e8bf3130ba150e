/* Who last wrote the elements near the selected one. See writers.c. */
#pragma once

#include "ui/replay/data_arrays.h"

typedef struct {
    Cycle cycle; /* plus 1, so that 0 stands for none */
    int64_t block;
    int warp, lane, pc;
} ElementWrite;

enum { WRITERS_KEPT = 4096 };

typedef struct {
    const DataArray *array;
    int64_t block;  /* whose shared memory it is, or -1 */
    int64_t first;  /* element */
    Cycle from, to; /* the cycles from `from` up to `to` have been looked through */
    ElementWrite last[WRITERS_KEPT];
} LastWriters;

/* Null if nothing has written the element. replay_find_writer must have looked for it. */
const ElementWrite *last_writers_get(const LastWriters *writers, const DataArray *array,
                                     int64_t element);
