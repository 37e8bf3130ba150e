/* Changing the run that is on the screen: knobs, typed settings, variants and comparing. */
#pragma once

#include "ui/app/app.h"
#include "ui/state/knobs.h"

void app_start_knobs(App *app);
void app_turn_knob(App *app, int index, KnobTurn turn);
/* SECTION.KEY=VALUE. One that is refused leaves the run as it was, and says why. */
void app_apply_assignment(App *app, const char *assignment);
void app_undo_knobs(App *app);
void app_switch_variant(App *app, int direction);
/* With the run before the last change, or else with the next variant. */
void app_toggle_comparing(App *app);
