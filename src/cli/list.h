/* warploom list, gpu and show: print the lessons, GPUs and themes that are built into the program.
 */
#pragma once

#include "cli/options.h"

ExitStatus command_list(const Options *options, Error *error);
ExitStatus command_gpu(const Options *options, Error *error);
ExitStatus command_show(const Options *options, Error *error);
