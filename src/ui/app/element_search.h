/* Selects an element of the data view: one that the user names, or the next that is wrong. */
#pragma once

#include "ui/app/app.h"

/* The text is an index, as in "1189", or a row and a column, as in "[37][5]". The name of an array
 * may stand before the brackets. */
bool app_choose_element(App *app, Span text, Error *error);
/* Goes to the end of the run, and selects the next element that differs from what is expected. */
void app_go_to_wrong_element(App *app);
