/* Steps the selected thread through its source, one line at a time. */
#pragma once

#include "ui/app/app.h"

/* Goes to the cycle in which the thread starts the line after the one that the screen shows it on,
 * or for a negative `direction` the line before. */
void app_step_line(App *app, int direction);
