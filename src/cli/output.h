/* Output files. commands.h declares how to open and close one. */
#pragma once

#include "base/error.h"

/* Whether open_output would take the path. This lets a long command refuse it before the work. */
bool output_check(const char *path, Error *error);
