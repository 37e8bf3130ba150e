/* Issues from the warps that the schedulers of the fast path have picked, many at a time. */
#pragma once

#include "timing/state.h"

/* A list of fewer than MIN_BATCH_PICKS waits for the picks of the next 64 SMs. */
enum { MIN_BATCH_PICKS = 48, MAX_PICKS = MIN_BATCH_PICKS + 64 * FAST_SCHEDULERS };

/* The warps picked in one cycle, in the order of the SMs and of their schedulers' turns. */
typedef struct {
    Sm *sms[MAX_PICKS];
    Bitmask slots[MAX_PICKS]; /* one bit each */
    size_t count;
} PickList;

/* Issues from every pick, and empties the list. */
void batch_issue(Sim *sim, PickList *picks, Cycle now);
