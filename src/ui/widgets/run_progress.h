/* Shows a long run at a glance: what the warps wait for while the SM is idle, and the whole run in
 * one row. */
#pragma once

#include "ui/state/scene.h"

/* Describes a column of the timeline, as in "all 32 warps wait for memory". Also gives the role of
 * the stall that it names. */
Phrase run_progress_idle_text(const Scene *scene, const TimelineColumn *column,
                              ThemeRole *commonest);
/* Describes the folded idle span that the SM is in, or else says how many issue slots were used. */
void run_progress_put_line(Pen *pen, const Scene *scene, const Totals *totals);
/* Draws the issue rate of the whole run, with the current cycle marked, on a row that it takes from
 * `area`. */
void run_progress_draw_overview(const Scene *scene, Rect *area);
