/* Output files. commands.h declares how to open and close one. */
#pragma once

#include "base/error.h"

/* Whether the path may be written. output_open asks this too, for a caller that `knows_inputs` and
 * has refused to write over them. A user's program may read any file. */
bool output_check(const char *path, bool knows_inputs, Error *error);

/* Each of these sets an error that names the file. */
FILE *output_open(const char *path, Error *error);
bool output_close(FILE *file, const char *path, Error *error);
void output_refuse_overwrite(const char *path, Error *error);
