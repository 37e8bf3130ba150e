/* The lines above and below the view. */
#pragma once

#include "ui/views/scene.h"

void draw_title(Canvas *canvas, const ScreenState *state, Rect row);
/* What sets the timing, on a row from the top of `area`. */
void draw_machine(const Scene *scene, Rect *area);
/* A notice, or what the selected warp does, or how the run ended. */
void draw_status(const Scene *scene, Rect area);
/* The step's words, on rows from the bottom of `area`. */
void draw_words(Canvas *canvas, const ScreenState *state, Rect *area);
/* Hints at the keys, or the line that is being typed. */
void draw_keys(Canvas *canvas, const ScreenState *state, Rect row);
