/* Draws the selected warp in detail: its reconvergence stack, and its registers lane by lane. */
#pragma once

#include "ui/state/scene.h"

void warp_details_draw(const Scene *scene, Rect area);
