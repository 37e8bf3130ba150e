/* Output files. commands.h declares how to open and close one. */
#pragma once

#include "base/error.h"

/* Whether the path may be written. output_open asks this too, for a caller that `knows_inputs` and
 * has refused to write over them. A user's program may read any file. */
bool output_check(const char *path, bool knows_inputs, Error *error);
