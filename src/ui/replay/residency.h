/* Which blocks were on which SM, and when. It is a part of the journal, and starts as zeros. */
#pragma once

#include "timing/sim.h"

enum { RESIDENCY_BINS = 512, SPANS_KEPT = 256 };

typedef struct {
    Cycle start, end; /* the end is NEVER while it runs */
    int sm;
} BlockSpan;

/* Sums over cycles: of the blocks that were there, and of their numbers. */
typedef struct {
    float blocks, numbers;
} BlockLoad;

typedef struct {
    Cycle since; /* the first cycle that the bins do not hold */
    int64_t blocks, numbers;
    BlockLoad bins[RESIDENCY_BINS];
} SmResidency;

typedef struct {
    BlockSpan spans[SPANS_KEPT]; /* of the first blocks */
    int64_t started;
    int sms_seen;
    int shift; /* a bin holds 1 << shift cycles */
    SmResidency sms[];
} Residency;

size_t residency_bytes(int sms);
void residency_note(Residency *residency, const BlockEvent *event);
/* Over the cycles from `from` up to `to`, none of which is later than the present. */
BlockLoad residency_load(const Residency *residency, int number, Cycle from, Cycle to);
