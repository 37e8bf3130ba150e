#include "host/progress_bar.h"

#include "host/clock.h"

#include <stdio.h>
#include <unistd.h>

enum { BAR_WIDTH = 20 };
#define QUIET_SECONDS 0.4
#define REDRAW_SECONDS 0.1

ProgressBar progress_bar_start(void) {
    return (ProgressBar){.started = clock_seconds()};
}

bool progress_bar_is_due(const ProgressBar *progress) {
    double now = clock_seconds();
    return now - progress->started >= QUIET_SECONDS && now - progress->drawn >= REDRAW_SECONDS;
}

void progress_bar_show(ProgressBar *progress, double share, const char *words) {
    if (!progress_bar_is_due(progress))
        return;
    progress->drawn = clock_seconds();
    if (!isatty(STDERR_FILENO))
        return;
    int filled = (int)(share * BAR_WIDTH);
    fprintf(stderr, "\r[%-*.*s] %3d%%  %-48.48s", BAR_WIDTH, filled, "####################",
            (int)(share * 100), words);
    progress->visible = true;
}

void progress_bar_clear(ProgressBar *progress) {
    if (progress->visible)
        fprintf(stderr, "\r%78s\r", "");
    progress->visible = false;
}

static bool show_share(void *context, double share, int64_t cycle) {
    ProgressBar *progress = context;
    (void)cycle;
    progress_bar_show(progress, share, progress->words);
    return true;
}

ProgressHook progress_bar_hook(ProgressBar *progress, const char *words) {
    progress->words = words;
    return (ProgressHook){.report = show_share, .context = progress};
}
