/* Scrolling lists, and the menus of the panels: rows with a cursor, in a box with a footnote. */
#pragma once

#include "ui/state/scene.h"
#include "ui/state/ui_command.h"

/* The first row to show when only `shown` of `total` rows fit. The list scrolls by pages, so that
 * `wanted` is visible and the rows move seldom. */
int menu_page_start(int wanted, int shown, int total);
/* A rectangle in the bottom right corner of `area`. */
Rect menu_corner_box(Rect area, int width, int height);
void menu_put_footnote(Canvas *canvas, Rect box, const char *text);

/* Takes the top row of `area` for entry number `index`, which a click can choose. */
Pen menu_row(Canvas *canvas, const ScreenState *state, Rect *area, int index);
/* Returns ROLE_SELECTED if the cursor is on entry number `index`, and otherwise `role`. */
ThemeRole menu_role(const ScreenState *state, int index, ThemeRole role);
/* Returns CMD_MOVE_CURSOR if the key moves through a menu of that many rows, or else CMD_NONE. */
UiCommand menu_move(const ScreenState *state, int key, int rows);
