/* Carries out what a key, a view or a panel asks for. */
#pragma once

#include "ui/app/app.h"
#include "ui/state/ui_command.h"

/* `now` is in seconds. The app must settle before it is drawn again. */
void app_perform(App *app, UiCommand command, double now);
