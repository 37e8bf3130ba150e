/* The lines above and below the view. */
#pragma once

#include "ui/state/scene.h"

void bars_draw_title(Canvas *canvas, const ScreenState *state, Rect row);
/* What sets the timing, on a row from the top of `area`. */
void bars_draw_gpu_summary(const Scene *scene, Rect *area);
/* A notice, or what the selected warp does, or how the run ended. */
void bars_draw_status(const Scene *scene, Rect area);
/* The step's words, on rows from the bottom of `area`. */
void bars_draw_narration(Canvas *canvas, const ScreenState *state, Rect *area);
/* Hints at the keys, or the line that is being typed. */
void bars_draw_key_hints(Canvas *canvas, const ScreenState *state, Rect row);
