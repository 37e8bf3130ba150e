#include "host/progress_bar.h"

#include "host/clock.h"

#include <stdio.h>
#include <unistd.h>

enum { BAR_WIDTH = 20 };
#define QUIET_SECONDS 0.4
#define REDRAW_SECONDS 0.1

Progress progress_start(void) {
    return (Progress){.started = seconds_now()};
}

bool progress_is_due(const Progress *progress) {
    double now = seconds_now();
    return now - progress->started >= QUIET_SECONDS && now - progress->drawn >= REDRAW_SECONDS;
}

void progress_show(Progress *progress, double share, const char *words) {
    if (!progress_is_due(progress))
        return;
    progress->drawn = seconds_now();
    if (!isatty(STDERR_FILENO))
        return;
    int filled = (int)(share * BAR_WIDTH);
    fprintf(stderr, "\r[%-*.*s] %3d%%  %-48.48s", BAR_WIDTH, filled, "####################",
            (int)(share * 100), words);
    progress->visible = true;
}

void progress_clear(Progress *progress) {
    if (progress->visible)
        fprintf(stderr, "\r%78s\r", "");
    progress->visible = false;
}

static bool show_share(void *context, double share, int64_t cycle) {
    Progress *progress = context;
    (void)cycle;
    progress_show(progress, share, progress->words);
    return true;
}

ProgressHook progress_hook(Progress *progress, const char *words) {
    progress->words = words;
    return (ProgressHook){.report = show_share, .context = progress};
}
