#pragma once

#include "timing/state.h"

/* Fewer picks than the first wait for those of the next 64 SMs. */
enum { MIN_BATCH_PICKS = 48, MAX_PICKS = MIN_BATCH_PICKS + 64 * FAST_SCHEDULERS };

/* Of one cycle on a plain machine, in the order of the SMs and of their schedulers' turns. */
typedef struct {
    Sm *sms[MAX_PICKS];
    Set slots[MAX_PICKS]; /* one bit each */
    size_t count;
} PickList;

/* Leaves none. */
void batch_issue(Sim *sim, PickList *picks, Cycle now);
