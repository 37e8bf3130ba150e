/* Opens the files that commands write, and never overwrites a user's own file. */
#pragma once

#include "base/error.h"

/* Whether the path may be written. A caller that `knows_inputs` has already refused to write over
 * them, as every caller of output_open must. `exec` cannot know them, since a user's program may
 * read any file. */
bool output_check(const char *path, bool knows_inputs, Error *error);

/* Each of these sets an error that names the file. */
FILE *output_open(const char *path, Error *error);
bool output_close(FILE *file, const char *path, Error *error);
void output_refuse_overwrite(const char *path, Error *error);
