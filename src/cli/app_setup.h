/* The visualizer, set up as the options say: for the terminal, a frame or a recording. */
#pragma once

#include "cli/options.h"
#include "ui/app/app.h"

/* The caller frees the app, after an error too. */
bool app_setup_open(App *app, const Options *options, Error *error);
/* Goes to the step, the view and the cycle, which can take long. */
bool app_setup_seek(App *app, const Options *options, Error *error);
