/* Draws the whole CUDA source, with each line's statistics on its left and the lanes that are at
 * the line on its right. Long lines wrap. At a finer level of detail, each line has its
 * instructions under it. */
#pragma once

#include "ui/state/scene.h"

void annotated_source_draw(const Scene *scene, Rect area);
/* The rows that the kernel's own lines take at that width, with the headings. */
int annotated_source_height(const Scene *scene, int width);
