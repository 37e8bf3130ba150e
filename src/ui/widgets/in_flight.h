/* Draws the operations that an SM has in flight: results in the execution pipes, and requests on
 * their way to global memory and back. */
#pragma once

#include "ui/state/scene.h"

/* Draws on one row how far each result has come, except for those of global memory. */
void in_flight_put_results(Pen *pen, const Scene *scene);
/* Draws on one row where each global request is on its way to memory and back. */
void in_flight_put_memory_path(Pen *pen, const Scene *scene);
/* Draws a row with a progress bar for each global request. */
void in_flight_draw_requests(const Scene *scene, Rect area);
