/* Output files, and progress on a terminal. */
#include "base/parallel.h"
#include "cli/commands.h"

#include <errno.h>
#include <unistd.h>

enum { BAR_WIDTH = 20 };
#define QUIET_SECONDS 0.4
#define REDRAW_SECONDS 0.1

FILE *open_output(const char *path, Error *error) {
    FILE *file = fopen(path, "w");
    if (!file)
        error_set(error, (Span){0}, "cannot write '%s': %s", path, strerror(errno));
    return file;
}

bool close_output(FILE *file, const char *path, Error *error) {
    bool failed = ferror(file);
    failed |= fclose(file) != 0;
    if (failed)
        error_set(error, (Span){0}, "cannot write '%s': %s", path, strerror(errno));
    return !failed;
}

void refuse_overwrite(const char *path, Error *error) {
    error_set(error, (Span){0}, "'%s' is an input; it will not be overwritten", path);
}

Progress progress_start(void) {
    return (Progress){.started = seconds_now()};
}

void progress_show(Progress *progress, double share, const char *words) {
    double now = seconds_now();
    if (now - progress->started < QUIET_SECONDS || now - progress->drawn < REDRAW_SECONDS ||
        !isatty(STDERR_FILENO))
        return;
    int filled = (int)(share * BAR_WIDTH);
    fprintf(stderr, "\r[%-*.*s] %3d%%  %-48.48s", BAR_WIDTH, filled, "####################",
            (int)(share * 100), words);
    progress->drawn = now;
    progress->visible = true;
}

void progress_clear(Progress *progress) {
    if (progress->visible)
        fprintf(stderr, "\r%78s\r", "");
    progress->visible = false;
}
