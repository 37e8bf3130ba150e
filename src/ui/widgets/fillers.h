/* Fills the room that a view leaves on a large terminal with further widgets, the fillers. The room
 * is cut into columns, and each filler goes into the column with the most rows left. A filler's
 * height depends on the run but not on the cycle, so nothing jumps while time moves. */
#pragma once

#include "ui/state/scene.h"

typedef enum {
    FILLER_END, /* ends a list */
    FILLER_CODE,
    FILLER_DIAGNOSIS, /* the lines that cost most */
    FILLER_ACCESS,    /* the selected warp's last memory access */
    FILLER_STATES,    /* the share of warp-cycles in each state */
    FILLER_UNITS,     /* the execution pipes */
    FILLER_REGISTERS,
    FILLER_REQUESTS, /* the memory requests in flight */
    FILLER_BLOCKS,   /* the blocks on each SM against time */
    FILLER_RATE,     /* the issue rate against time */
    FILLER_COUNT
} Filler;

/* Draws as many of `wanted` as fit. The list has the most important filler first, and ends with
 * FILLER_END. */
void fillers_draw(const Scene *scene, Rect area, const Filler *wanted);
