/* Shows what each line of a kernel has cost so far: as columns of statistics beside the code, and
 * in sentences. */
#pragma once

#include "report/line_costs.h"
#include "ui/state/scene.h"

typedef struct {
    bool in_full; /* otherwise only the stall cycles and their commonest cause show */
    bool with_sectors, with_passes;
    int64_t most_stalls; /* of any line; the caller sets it, and lines that come near stand out */
} LineStatColumns;

/* Chooses the columns that the kernel has a use for. */
LineStatColumns line_stats_columns(const Scene *scene, bool in_full);
int line_stats_width(LineStatColumns columns);
/* The headings take two rows, so `row` is 0 or 1. */
void line_stats_put_headings(Pen *pen, LineStatColumns columns, int row);
void line_stats_put(Pen *pen, const Scene *scene, LineStatColumns columns,
                    const LineCounts *counts);
/* Says in sentences which lines waste work, and which line stalls most. */
void line_stats_draw_diagnosis(const Scene *scene, Rect area);
/* Draws a table of the lines that stall most. */
void line_stats_draw_costliest(const Scene *scene, Rect area);
