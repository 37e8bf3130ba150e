#include "host/output_stream.h"

#include <errno.h>
#include <libgen.h>
#include <limits.h>
#include <string.h>
#include <unistd.h>

int output_stream_descriptor(const char *path) {
    int number = -1, length = 0;
    if (strcmp(path, "/dev/stdout") == 0)
        return STDOUT_FILENO;
    if (strcmp(path, "/dev/stderr") == 0)
        return STDERR_FILENO;
    /* NOLINTNEXTLINE(cert-err34-c): nine digits fit */
    return sscanf(path, "/dev/fd/%9d%n", &number, &length) == 1 && !path[length] ? number : -1;
}

bool output_stream_can_open(const char *path) {
    char copy[PATH_MAX];
    snprintf(copy, sizeof copy, "%s", path);
    return access(path, W_OK) == 0 ||
           (errno == ENOENT && *path && access(dirname(copy), W_OK) == 0);
}

FILE *output_stream_open(const char *path) {
    int descriptor = output_stream_descriptor(path);
    fflush(stdout);
    return descriptor >= 0 ? fdopen(dup(descriptor), "w") : fopen(path, "w");
}
