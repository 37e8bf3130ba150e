/* Picks the blocks that a few SMs run in place of the whole grid. */
#pragma once

#include "launch/estimate.h"
#include "launch/fluid_model.h"

/* Blocks are picked in runs of so many, since neighbours share lines of the caches. */
enum { PICKED_NEIGHBOURS = 4 };

typedef enum { LOAD_INSTRUCTIONS, LOAD_SECTORS, LOAD_LINES, LOAD_PASSES, LOAD_KINDS } LoadKind;

/* Some blocks of a grid, and what one range of them asks of the GPU. The passes are those of shared
 * and constant memory, and the lines. */
typedef struct {
    const Launch *launch;
    const KnownWork *known;
    int64_t sms;
    const int64_t *blocks; /* in the order in which they start; null for the whole grid */
    int64_t count;
    double mean[LOAD_KINDS], most[LOAD_KINDS];
} BlockPick;

BlockPick block_pick_all(const Launch *launch, const KnownWork *known);
/* Tries several picks for so many SMs, a multiple of PICKED_NEIGHBOURS, and returns the one that is
 * most like the `grid`. */
BlockPick block_pick_typical(Arena *arena, const BlockPick *grid, int64_t sms);
/* How many times longer the grid takes than the pick, as far as the lengths of the blocks tell. */
double block_pick_shortfall(Arena *arena, const BlockPick *grid, const BlockPick *pick,
                            const InstructionPace *pace);
