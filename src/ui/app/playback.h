/* Moves the screen's time: by a jump, by playback at a chosen speed, or by the animation to a
 * lecture step. `now` is the host's time in seconds. */
#pragma once

#include "ui/app/app.h"

/* Pauses and sets the cycle. The runs follow at the next app_sync_runs. */
void app_go_to(App *app, Cycle cycle);
/* The user has stopped a search. Stays at the cycle that the run has come to, and says so. */
void app_stop_at(App *app, const Replay *run);
void app_go_to_end(App *app);
void app_toggle_playing(App *app, double now);
/* Moves time on as far as is due. Returns the seconds until the next move is due, or a negative
 * number if paused. */
double app_keep_playing(App *app, double now);
/* Does that and all else that a front end must do before app_draw, and returns the same. */
double app_prepare_frame(App *app, double now);
