/* Two runs in the same view, one above the other. */
#pragma once

#include "ui/state/scene.h"

void run_comparison_draw(const Scene *scene, Rect area);
