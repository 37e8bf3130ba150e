/* One function for each command, and what they share. */
#pragma once

#include "cli/options.h"
#include "host/progress_bar.h"

/* A command that returns STATUS_BAD_INPUT may leave an error for main to print. */
#define X(name, operands, least, most, help)                                                       \
    ExitStatus command_##name(const Options *options, Error *error);
COMMANDS(X)
#undef X

/* Both set an error that names the file. */
FILE *output_open(const char *path, Error *error);
bool output_close(FILE *file, const char *path, Error *error);
void output_refuse_overwrite(const char *path, Error *error);
