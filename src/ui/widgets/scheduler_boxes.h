/* Draws an SM's warp schedulers, which the screen calls fetch/decode units, with the instruction
 * that each has issued and the lanes at work on it. */
#pragma once

#include "ui/state/scene.h"

/* Takes the rows that it needs from the top of `area`, but not many more than `budget`. */
void scheduler_boxes_draw(const Scene *scene, Rect *area, int budget);
