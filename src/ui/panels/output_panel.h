/* Shows what the kernel has printed with printf so far: all of it in a panel, or the last line
 * under the view. */
#pragma once

#include "ui/state/scene.h"

void output_panel_draw_last_line(const Scene *scene, Rect row);
