/* The files in a folder of saved launches. None takes the place of a file that the user wrote or
 * changed. If one cannot be written, `exec` ends with status 2. */
#pragma once

#include "cuda/session/session.h"
#include "isa/kernel.h"

/* Data and code have the hash of their contents in their names, so a second save finds them there.
 * The name of code may start with one subfolder. */
void saved_files_add_array(ErrorContext *errors, const Session *session, const char *name,
                           Type type, Bytes data);
void saved_files_add_code(ErrorContext *errors, const Session *session, const char *name,
                          Span text);
/* A scenario replaces the one that an earlier save left, unless that was edited since. */
void saved_files_add_scenario(ErrorContext *errors, const Session *session, const char *name,
                              const char *text);
