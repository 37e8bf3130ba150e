/* Draws the legend, which says what the marks mean. It uses full descriptions if they fit and brief
 * ones otherwise, and wraps into further rows. */
#pragma once

#include "ui/state/scene.h"

/* The rows that a brief legend of these roles needs. */
int legend_height(Bitmask roles, int width);
/* The rows that a brief legend needs for every mark that this kernel's timeline could show. */
int legend_height_for_kernel(const Scene *scene, int width);
void legend_draw(Canvas *canvas, Rect area, Bitmask roles);
