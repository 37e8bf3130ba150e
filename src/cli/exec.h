/* warploom exec: runs a CUDA program with no GPU. */
#pragma once

#include "cli/options.h"

ExitStatus command_exec(const Options *options, Error *error);
