/* Brings the runs to the cycle that the screen is to show, and draws the screen. */
#pragma once

#include "ui/app/app.h"
#include "ui/canvas/canvas.h"

/* Moves each run to the screen's cycle, and records what the view needs of the past. Also clamps
 * the cycle, the SM and the warp to those that exist. Call this after any change to the screen's
 * state. */
void app_sync_runs(App *app);
/* app_sync_runs must have been called. The caller frees the canvas. */
Canvas app_draw(const App *app);
