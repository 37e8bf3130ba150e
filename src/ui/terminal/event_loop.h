/* The visualizer on a terminal that is open: one loop that draws, waits and acts. */
#pragma once

#include "ui/app/app.h"

/* `prepare` runs once the screen can show its progress. If it fails, so does the loop. */
bool event_loop_run(App *app, bool (*prepare)(App *app, void *context), void *context);
