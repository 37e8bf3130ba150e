/* The prompt on the bottom row, in which the user types a number or a setting. */
#pragma once

#include "ui/app/app.h"

void app_press_in_prompt(App *app, int key);
