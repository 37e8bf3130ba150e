/* A bar on standard error, if that is a terminal and the work takes a while. */
#pragma once

#include "base/progress.h"

typedef struct {
    double started, drawn;
    bool visible;
    const char *words; /* that its hook shows */
} ProgressBar;

ProgressBar progress_bar_start(void);
/* Whether progress_bar_show would draw anything now. */
bool progress_bar_is_due(const ProgressBar *progress);
void progress_bar_show(ProgressBar *progress, double share, const char *words);
void progress_bar_clear(ProgressBar *progress);
/* A hook that draws the bar with these words beside it. */
ProgressHook progress_bar_hook(ProgressBar *progress, const char *words);
