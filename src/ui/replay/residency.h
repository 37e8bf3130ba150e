/* Records which blocks were resident on which SM, and when. A Residency lies inside the journal's
 * memory, and starts as zeros. */
#pragma once

#include "timing/sim.h"

enum { RESIDENCY_BINS = 512, SPANS_KEPT = 256 };

typedef struct {
    Cycle start, end; /* `end` is NEVER while the block runs */
    int sm;
} BlockSpan;

/* Two sums over cycles: of the count of resident blocks, and of those blocks' indices in the grid.
 * Their ratio is the mean block index, which tells the wave. */
typedef struct {
    float blocks, index_sum;
} BlockLoad;

typedef struct {
    Cycle since;       /* the first cycle that is not yet counted in the bins */
    int64_t blocks;    /* the blocks that are resident now */
    int64_t index_sum; /* the sum of those blocks' indices */
    BlockLoad bins[RESIDENCY_BINS];
} SmResidency;

typedef struct {
    BlockSpan spans[SPANS_KEPT]; /* of the first blocks of the grid */
    int sms_seen;
    int shift; /* a bin holds 1 << shift cycles */
    SmResidency sms[];
} Residency;

size_t residency_bytes(int sms);
void residency_note(Residency *residency, const BlockEvent *event);
/* The sums for one SM over the cycles from `from` up to `to`. None of those cycles may lie in the
 * future. */
BlockLoad residency_load(const Residency *residency, int number, Cycle from, Cycle to);
