/* warploom grade: marks each submission on every case of a task, each case in a process of its own.
 */
#pragma once

#include "cli/options.h"

ExitStatus command_grade(const Options *options, Error *error);
