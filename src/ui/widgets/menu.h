/* What the panels share: rows with a cursor, in a box with a footnote. */
#pragma once

#include "ui/state/scene.h"
#include "ui/state/ui_command.h"

/* The first of `shown` rows, so that `wanted` is among them and rows move as seldom as may be. */
int menu_page_start(int wanted, int shown, int total);
/* A box in the bottom right corner. */
Rect menu_corner_box(Rect area, int width, int height);
void menu_put_footnote(Canvas *canvas, Rect box, const char *text);

/* Starts the next row of `area`, which a click can choose. */
Pen menu_row(Canvas *canvas, const ScreenState *state, Rect *area, int index);
/* `role`, unless the cursor is on the row. */
ThemeRole menu_role(const ScreenState *state, int index, ThemeRole role);
/* CMD_MOVE_CURSOR if the key moves through a menu of that many rows, or else CMD_NONE. */
UiCommand menu_move(const ScreenState *state, int key, int rows);
