/* Sets the visualizer up as the command line's options say. The terminal, `frame` and `record` all
 * start here. */
#pragma once

#include "cli/options.h"
#include "ui/app/app.h"

/* Whether the options choose a moment of a run, or something to look at in it. */
bool app_setup_names_moment(const Options *options);
/* Opens the theme and the first scenario or program. The caller frees the app, after an error
 * too. */
bool app_setup_open(App *app, const Options *options, Error *error);
/* Goes to the step, the view and the cycle that the options name, which can take long. */
bool app_setup_seek(App *app, const Options *options, Error *error);
