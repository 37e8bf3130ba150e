/* Draws a run's totals as bars and charts: the cycles in each warp state, the issue rate against
 * time, and the roofline. */
#pragma once

#include "ui/state/scene.h"

/* Draws a name, a bar and a percentage. `share` is from 0 to 1. */
void charts_put_share(Pen pen, const char *name, ThemeRole role, double share);
/* Takes the rows that it needs from the top of `area`. */
void charts_draw_states(const Scene *scene, Rect *area, const Totals *totals);
/* Draws the share of issue slots used, from cycle 0 to `cycles`. */
void charts_draw_issue_rate(const Scene *scene, Rect area, Cycle cycles);
/* Returns false if there is nothing to draw. */
bool charts_draw_roofline(const Scene *scene, Rect area, const Totals *totals);
