/* Changing the run that is on the screen: knobs, typed settings, variants and comparing. */
#pragma once

#include "ui/app/app.h"
#include "ui/panels/knobs.h"

void start_knobs(App *app);
void turn_knob(App *app, int index, Turn turn);
/* SECTION.KEY=VALUE. One that is refused leaves the run as it was, and says why. */
void apply_assignment(App *app, const char *assignment);
void undo_knobs(App *app);
void switch_variant(App *app, int direction);
/* With the run before the last change, or else with the next variant. */
void toggle_comparing(App *app);
