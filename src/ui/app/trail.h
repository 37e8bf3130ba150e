/* The way back from jumps, such as the jump to an element's last write. */
#pragma once

#include "ui/app/app.h"

/* Where the screen is now. A run must be open. */
TrailMark trail_mark(const App *app);
/* Remembers the place from before a jump, unless the jump has led nowhere. */
void trail_push(App *app, const TrailMark *from);
/* Returns false, with a notice, if the place cannot be reached. */
bool trail_return(App *app, const TrailMark *mark);
void app_go_back(App *app);
