/* A bar on standard error, if that is a terminal and the work takes a while. */
#pragma once

#include <stdbool.h>

typedef struct {
    double started, drawn;
    bool visible;
} Progress;

Progress progress_start(void);
/* Whether progress_show would draw anything now. */
bool progress_is_due(const Progress *progress);
void progress_show(Progress *progress, double share, const char *words);
void progress_clear(Progress *progress);
