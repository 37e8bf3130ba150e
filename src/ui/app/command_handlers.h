/* Carries out the commands that keys, views and panels give. */
#pragma once

#include "ui/app/app.h"
#include "ui/state/ui_command.h"

/* `now` is in seconds. Call app_sync_runs before the app is drawn again. */
void app_perform(App *app, UiCommand command, double now);
