/* The whole screen: the bars, the view between them, and a panel on top. */
#pragma once

#include "ui/canvas/canvas.h"
#include "ui/state/screen_state.h"

/* The caller frees the canvas. */
Canvas screen_draw(const ScreenState *state);
