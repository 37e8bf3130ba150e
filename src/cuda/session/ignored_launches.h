/* Launches with <<< >>> that were refused, and whose error the program has not asked for.
 *
 * Each host thread lists its own in a file of the session, and removes the file when it asks. The
 * files that are left at the end are what `exec` reports, however the program ended. */
#pragma once

#include "cuda/session/session.h"
#include "host/loaded_code.h"

typedef struct {
    const char *kernel;
    const char *error; /* the name of the cudaError_t */
    CallSite site;     /* of the <<< >>> */
} IgnoredLaunch;

/* `thread` is a number that no other thread of the session has. False if the disk is full. */
bool ignored_launches_add(const Session *session, int64_t thread, const IgnoredLaunch *launch);
void ignored_launches_clear(const Session *session, int64_t thread);
/* Names the source line of each launch once. Returns whether there were any. */
bool ignored_launches_print(FILE *out, Arena *arena, const Session *session);
