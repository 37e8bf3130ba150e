/* Moving through time: playback.c, search.c and lecture.c. `now` is in seconds. */
#pragma once

#include "ui/app/app.h"

void app_go_to(App *app, Cycle cycle);
void app_go_to_end(App *app);
void app_toggle_playing(App *app, double now);
/* Moves on as far as is due. Returns the seconds until more is, or a negative number if paused. */
double app_keep_playing(App *app, double now);

/* To the next or the previous cycle in which the selected warp changes its state. */
void app_go_to_state_change(App *app, int direction);
/* To the next or the previous cycle in which the selected SM issues. */
void app_go_to_issue(App *app, int direction);
/* To the moment of the next or the last finding, with its warp and its element selected. */
void app_go_to_hazard(App *app, int direction);
void app_go_to_cause(App *app);
void app_run_to_breakpoint(App *app);

/* Sets the screen up as the step says, at its cycle. */
bool app_show_step(App *app, int step, Error *error);
/* Starts a lecture that has just been opened, if its first step is at cycle 0. */
void app_begin_lecture(App *app);
void app_next_step(App *app, double now);
void app_previous_step(App *app);
/* A person who reaches a later step's cycle by other keys gets that step's words. */
void app_follow_lecture(App *app);
