/* The front end for browsers. worker.js calls these functions, and page.js shows what they give.
 * A text that they return lasts until the next call. */
#pragma once

#include <stdbool.h>

/* Writes the bundled lessons and their files into the working folder, so that a student's changed
 * copy of a lesson finds its kernel. Returns a JSON list of the lessons' names and titles. */
const char *web_start(void);
/* The title of a scenario's file, or its name if it has none or does not open. */
const char *web_title(const char *path);
/* Opens NAME.ini, or with `is_bundled` the lesson of that name, at a place of place.h. Returns
 * null, or else an error as JSON, and then what was open stays open. */
const char *web_open(const char *name, bool is_bundled, const char *place);
void web_resize(int columns, int rows);
/* `name` is the `key` of a KeyboardEvent, with "Shift+" before a name where that matters. */
void web_press(const char *name);
void web_click(int x, int y);
/* Moves time on if it is playing. Returns the screen and its place as JSON. */
const char *web_frame(void);

/* worker.js defines this. It shows the text, and returns false if the user wants the work stopped.
 */
bool web_show_progress(const char *text);
