/* Opens a path that a user gave for output. It may stand for a stream that is open already, as
 * /dev/stdout does. Opening such a name anew would empty a file to which the shell has sent the
 * stream, so its descriptor is duplicated instead. */
#pragma once

#include <stdbool.h>
#include <stdio.h>

/* The descriptor that the path stands for, or -1 for an ordinary path. */
int output_stream_descriptor(const char *path);
/* Whether we may write to the file, or create it. Sets errno if not. */
bool output_stream_can_open(const char *path);
/* Null, with errno set, on a failure. */
FILE *output_stream_open(const char *path);
