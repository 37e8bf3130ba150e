/* Moves through a lecture: the [step] sections of a scenario, and then on to the next scenario of
 * the playlist. */
#pragma once

#include "ui/app/app.h"

/* Sets the screen up as the step says, at the step's cycle. */
bool app_show_step(App *app, int index, Error *error);
/* Shows the first step of a scenario that has just been opened, if that step is at cycle 0. */
void app_begin_lecture(App *app);
/* Animates to the next step, or jumps there if the animation is under way. `now` is in seconds. */
void app_next_step(App *app, double now);
void app_previous_step(App *app);
/* If the user has reached a later step's cycle by other keys, makes that step the current one. */
void app_follow_lecture(App *app);
