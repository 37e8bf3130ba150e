/* warploom check: holds every scenario under some paths to its expectations, each file in a process
 * of its own. */
#pragma once

#include "cli/options.h"

ExitStatus command_check(const Options *options, Error *error);
