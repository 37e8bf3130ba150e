/* A line that is being typed: a cycle, a line number or a setting. */
#pragma once

#include "ui/app/app.h"

void app_press_in_prompt(App *app, int key);
