/* Draws the selected warp's last memory access, as a diagram of banks or of sectors. */
#pragma once

#include "ui/state/scene.h"

/* Takes the rows that it needs from the top of `area`. */
void access_diagram_draw(const Scene *scene, Rect *area);
