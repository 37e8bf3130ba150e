/* A bar on standard error, if that is a terminal and the work takes a while. */
#pragma once

#include "base/progress.h"

typedef struct {
    double started, drawn;
    bool visible;
    const char *words; /* that its hook shows */
} Progress;

Progress progress_start(void);
/* Whether progress_show would draw anything now. */
bool progress_is_due(const Progress *progress);
void progress_show(Progress *progress, double share, const char *words);
void progress_clear(Progress *progress);
/* A hook that draws the bar with these words beside it. */
ProgressHook progress_hook(Progress *progress, const char *words);
