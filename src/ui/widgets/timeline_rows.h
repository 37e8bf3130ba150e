/* Draws the warps of an SM against time: a ruler of cycles, a row for each warp or group of warps,
 * and rows for the use of the issue slots. */
#pragma once

#include "ui/state/scene.h"

typedef struct {
    int cell_width;   /* in screen columns */
    bool with_status; /* leaves room for each warp's status even on a narrow screen */
    bool with_ruler;
    Bitmask *legend_roles; /* collects the roles that were drawn, for the legend */
} TimelineStyle;

/* How many cells of one column fit across the timeline view. `compared` may be null. */
int timeline_rows_cell_count(int screen_width, const Replay *run, const Replay *compared);
/* Whether the SM has so many warps that they may have to share rows. `run` may be null. */
bool timeline_rows_are_crowded(const Replay *run);
/* Whether long idle spans are folded (see replay/folds.h). They are not in a comparison, or when
 * zoomed out. */
bool timeline_rows_fold_idle(const Replay *compared, int64_t scale);
/* The rows that it takes to give every warp its own row. */
int timeline_rows_height(const Scene *scene, TimelineStyle style);
/* Returns the rows that it took. */
int timeline_rows_draw(const Scene *scene, Rect area, TimelineStyle style);
