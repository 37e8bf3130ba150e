/* Drives the visualizer with no terminal: tests press keys, and read the screen as text. */
#pragma once

#include "support.h"
#include "ui/app/input.h"

/* `scenario` is a bundled name or a path; null starts at the list of lessons. */
void driver_open(App *app, const char *scenario, const char *settings);
void type(App *app, const char *characters);
void press(App *app, int key);
char *screen_of(App *app);
/* Fails at the first line that differs from tests/screens/NAME.txt. With UPDATE_SCREENS set in the
 * environment it writes that file, which must then be read before it is committed. */
void assert_screen(const char *name, const char *screen);
