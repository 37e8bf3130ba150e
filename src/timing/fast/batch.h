#pragma once

#include "timing/state.h"

/* Fewer picks than the first wait for those of the next 64 SMs. */
enum { LEAST_BATCH = 48, MOST_PICKS = LEAST_BATCH + 64 * FAST_SCHEDULERS };

/* Of one cycle on a plain machine, in the order of the SMs and of their schedulers' turns. */
typedef struct {
    Sm *sms[MOST_PICKS];
    Set slots[MOST_PICKS]; /* one bit each */
    size_t count;
} Picks;

/* Leaves none. */
void issue_picks(Sim *sim, Picks *picks, Cycle now);
