/* What a front end shows while the application is busy with one key, as in a long jump. */
#pragma once

#include "base/text.h"
#include "gpu/config.h"

/* Times are in seconds. */
typedef struct {
    double started; /* when the work began */
    double shown;   /* when its progress was last shown */
} LongWork;

/* Whether the progress should be shown now. Short work shows none. */
bool long_work_is_due(LongWork *work);
/* The arguments are those of a ProgressHook. */
Phrase long_work_text(double share, Cycle cycle);
