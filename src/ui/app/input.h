/* Routes keys and clicks. A key goes to the first of these that has a use for it: the prompt, the
 * open panel, the view, and the table of key bindings. */
#pragma once

#include "ui/app/app.h"
#include "ui/canvas/canvas.h"
#include "ui/canvas/keycodes.h"

/* `key` is a character or a code of keycodes.h, and `now` is in seconds. */
void app_press_key(App *app, int key, double now);
void app_click(App *app, const Canvas *canvas, int x, int y);
