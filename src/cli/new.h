/* warploom new: prints a scenario to start from, for one kernel of a .cu or .ptx file. */
#pragma once

#include "cli/options.h"

ExitStatus command_new(const Options *options, Error *error);
