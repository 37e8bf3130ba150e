/* Draws the execution pipes that the kernel uses, with the warp that occupies each. The screen and
 * the GPU presets call a pipe a unit. */
#pragma once

#include "ui/state/scene.h"

/* The number of kinds of pipe that the kernel uses. Each kind takes one row. */
int execution_units_used(const Scene *scene);
void execution_units_draw(const Scene *scene, Rect area);
