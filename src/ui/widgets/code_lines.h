/* Draws lines of the kernel, with the warps that are at each line. */
#pragma once

#include "ui/state/scene.h"

/* Draws the names of the warps in `here`, each in the colour of its state. */
void code_lines_put_warps(Pen *pen, const Scene *scene, Bitmask here);
/* Draws the sign before a line: an arrow at the selected warp's line, or a "!" at a hazard. */
void code_lines_put_pointer(Pen *pen, bool is_current, bool is_hazard);
/* Draws one row of the kernel's listing. */
void code_lines_put_row(Pen *pen, const Scene *scene, int row, bool is_current);
/* Draws as much of the code around the selected warp as fits, as CUDA lines or as instructions. */
void code_lines_draw(const Scene *scene, Rect area);
/* The rows that code_lines_draw needs for the whole kernel. */
int code_lines_height(const Scene *scene);
