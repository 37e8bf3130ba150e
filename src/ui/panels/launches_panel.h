/* The menu of a CUDA program's launches, with a few words on the chosen launch. For a program, this
 * menu takes the place of the menu of lessons. */
#pragma once

#include "ui/state/scene.h"

void launches_panel_draw(const Scene *scene, Rect box);
