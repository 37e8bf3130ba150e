/* warploom sweep: runs a scenario with every combination of some settings, on several threads, and
 * prints a table and a plot of the metrics. */
#pragma once

#include "cli/options.h"

ExitStatus command_sweep(const Options *options, Error *error);
