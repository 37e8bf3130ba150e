/* warploom run: runs one scenario at full speed, and prints its report. */
#pragma once

#include "cli/options.h"

ExitStatus command_run(const Options *options, Error *error);
