/* Draws the variables of the selected warp: a row for each, and a column for each lane. */
#pragma once

#include "ui/state/scene.h"

/* The rows that all variables take at that width, or 0 if there are none to show. */
int variable_list_height(const Scene *scene, int width);
/* Where the rows do not suffice, the variables that the line uses or has changed come first. */
void variable_list_draw(const Scene *scene, Rect area);
