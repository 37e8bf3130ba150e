/* The visualizer: in the terminal, or as one printed screen for warploom frame. */
#pragma once

#include "cli/options.h"

ExitStatus command_watch(const Options *options, Error *error);
ExitStatus command_frame(const Options *options, Error *error);
