/* Writes a launch that is about to run as a scenario, with its code and its data beside it. */
#pragma once

#include "cuda/session/session.h"
#include "simt/launch.h"

typedef struct {
    const Session *session;
    const Launch *launch;
    const Memory *memory;
    const Span *texts; /* of its module */
    int text_count;
    int64_t number;
    Span listing;     /* of its machine code, if it was timed as that */
    const char *name; /* is set to that of its file */
} SaveRequest;

/* For `attempt`, with a Saving. */
void launch_saving_write(ErrorContext *errors, void *context);
