/* What a warp scheduling policy remembers from one pick to the next. */
#pragma once

#include "base/bits.h"

/* Each mask has a bit for each warp slot of the SM. */
typedef struct {
    Bitmask last;        /* the slot that was picked last */
    Bitmask greedy_warp; /* that slot again, as long as a greedy policy would stay with its warp */
    Bitmask yielding;    /* slots whose last instruction had the yield bit of SASS */
} SchedulerState;
