/* The visualizer's main loop, which draws a frame, waits for an event, and handles the event. */
#pragma once

#include "ui/app/app.h"

/* The terminal must be open. `prepare` runs first, once the screen can show its progress. Returns
 * false if `prepare` fails. */
bool event_loop_run(App *app, bool (*prepare)(App *app, void *context), void *context);
