/* The rows above and below the view: the title bar, a summary of the GPU, the status line, the
 * lecture's narration, and the key hints. */
#pragma once

#include "ui/state/scene.h"

void bars_draw_title(Canvas *canvas, const ScreenState *state, Rect row);
/* Draws the GPU's settings that decide the timing, on a row that it takes from the top of
 * `area`. */
void bars_draw_gpu_summary(const Scene *scene, Rect *area);
/* Draws a notice, or what the selected warp is doing, or how the run ended. */
void bars_draw_status(const Scene *scene, Rect area);
/* Draws what the lecture's step says, on rows that it takes from the bottom of `area`. */
void bars_draw_narration(Canvas *canvas, const ScreenState *state, Rect *area);
/* Draws hints at the keys, or the prompt if the user is typing. */
void bars_draw_key_hints(Canvas *canvas, const ScreenState *state, Rect row);
