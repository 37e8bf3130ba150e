/* Which thread last wrote each array element near the selected one. last_writers.c explains the
 * method. */
#pragma once

#include "base/progress.h"
#include "ui/replay/data_arrays.h"

typedef struct Replay Replay;

typedef struct {
    Cycle cycle; /* plus 1, so that 0 means no write */
    int64_t block;
    int warp, lane, pc;
} ElementWrite;

enum { WRITERS_KEPT = 4096 };

typedef struct {
    const DataArray *array;
    int64_t block;  /* the block whose shared memory holds the array, or -1 */
    int64_t first;  /* the element that last[0] is about */
    Cycle from, to; /* the cycles from `from` up to `to` have been searched */
    ElementWrite last[WRITERS_KEPT];
} LastWriters;

/* Searches the past for the element's last write, and returns the run to its current cycle. The
 * array is in global memory, or in the shared memory of the given warp's block. Returns false if
 * `progress` stops the search. */
bool last_writers_find(Replay *run, int sm, int slot, const DataArray *array, int64_t element,
                       ProgressHook progress);
/* The write that last_writers_find has found, or null if no thread has written the element. */
const ElementWrite *last_writers_get(const LastWriters *writers, const DataArray *array,
                                     int64_t element);

typedef struct {
    int64_t block;  /* the last block that writes the element, or -1 */
    uint64_t value; /* of the element after the blocks have run */
} BlockWrite;

/* The first bytes of an element of global memory as they are now, as a number. */
uint64_t last_writers_value(const Replay *run, AddressRange element);
/* Runs the blocks before `end` with no clock, as focus_search does. */
bool last_writers_find_block(Replay *run, AddressRange element, int64_t end, BlockWrite *found,
                             ProgressHook progress);
/* Finds a block's last write to an element of global memory, as replay_search_block does. */
bool last_writers_find_in_block(Replay *run, AddressRange element, int64_t block,
                                ElementWrite *found, ProgressHook progress);
