/* Groups warps to share a row of the timeline, when there are too many warps for a row each. */
#pragma once

#include "ui/state/scene.h"

typedef struct {
    Phrase name;
    Bitmask slots;
} WarpGroup;

/* Divides the SM's warps into at most `rows` groups, by block or by scheduler if possible. */
WarpGroup *warp_groups_make(const Scene *scene, int rows, int *count);
/* Draws each warp's mark for the current cycle, and adds the marks to `legend_roles`. Warps share a
 * cell if room is short. */
void warp_groups_put_marks(Pen *pen, const Scene *scene, Bitmask slots, Bitmask *legend_roles);
