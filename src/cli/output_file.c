/* Output files. Nobody can know every file that a compiler or a user's program reads, so a file is
 * overwritten only if it is empty, starts as our own output does, or has a name that is made for
 * results, such as a placeholder `results.json`. */
#include "cli/output_file.h"

#include "base/bits.h"

#include <errno.h>
#include <fnmatch.h>
#include <libgen.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

/* Patterns for fnmatch: a report, the two traces, JUnit, Gradescope, an asciicast and a page. */
static const char *const OWN_STARTS[] = {
    "{\"launches\": \\[*",
    "cycle,sm,scheduler,block,warp,line,mask\n*",
    "{\"traceEvents\": \\[*",
    "<?xml *<testsuites name=\"warploom\"*",
    "{\n  \"score\": *,\n  \"tests\": *",
    "{\"version\":2,\"width\":*",
    "<!DOCTYPE html>\n*\n#picture { *\n#words { *",
};

static bool is_own_output(const char *path) {
    char start[2048] = "";
    FILE *file = fopen(path, "re");
    if (!file)
        return false;
    start[fread(start, 1, sizeof start - 1, file)] = '\0';
    fclose(file);
    for (size_t i = 0; i < COUNT(OWN_STARTS); i++)
        if (fnmatch(OWN_STARTS[i], start, 0) == 0)
            return true;
    return false;
}

/* The descriptor that a name such as /dev/stdout stands for, or -1. Opening that name anew would
 * empty a file to which the shell has sent the stream. */
static int descriptor_named(const char *path) {
    int number = -1, length = 0;
    if (strcmp(path, "/dev/stdout") == 0)
        return STDOUT_FILENO;
    if (strcmp(path, "/dev/stderr") == 0)
        return STDERR_FILENO;
    /* NOLINTNEXTLINE(cert-err34-c): nine digits fit */
    return sscanf(path, "/dev/fd/%9d%n", &number, &length) == 1 && !path[length] ? number : -1;
}

static bool can_write(const char *path) {
    char copy[PATH_MAX];
    snprintf(copy, sizeof copy, "%s", path);
    return access(path, W_OK) == 0 ||
           (errno == ENOENT && *path && access(dirname(copy), W_OK) == 0);
}

static void note_failure(const char *path, Error *error) {
    error_set(error, (Span){0}, "cannot write '%s': %s", path, strerror(errno));
}

static bool is_named_as_output(const char *path) {
    static const char *const endings[] = {".json", ".xml", ".csv", ".html", ".cast"};
    char *target = realpath(path, NULL);
    bool is_named = false;
    for (size_t i = 0; target && i < COUNT(endings); i++)
        is_named |= text_ends_with(target, endings[i]);
    free(target);
    return is_named;
}

bool output_check(const char *path, bool knows_inputs, Error *error) {
    struct stat status = {0};
    if (descriptor_named(path) >= 0)
        return true;
    stat(path, &status);
    if (S_ISREG(status.st_mode) && status.st_size > 0 && !is_own_output(path) &&
        !(knows_inputs && is_named_as_output(path))) {
        error_set(error, (Span){0},
                  "'%s' is not Warploom's own output, so it will not be overwritten; choose "
                  "another name, or remove it",
                  path);
        return false;
    }
    errno = EISDIR;
    if (!S_ISDIR(status.st_mode) && can_write(path))
        return true;
    note_failure(path, error);
    return false;
}

FILE *output_open(const char *path, Error *error) {
    if (!output_check(path, true, error))
        return NULL;
    int descriptor = descriptor_named(path);
    fflush(stdout);
    FILE *file = descriptor >= 0 ? fdopen(dup(descriptor), "w") : fopen(path, "w");
    if (!file)
        note_failure(path, error);
    return file;
}

bool output_close(FILE *file, const char *path, Error *error) {
    bool failed = ferror(file);
    failed |= fclose(file) != 0;
    if (failed)
        note_failure(path, error);
    return !failed;
}

void output_refuse_overwrite(const char *path, Error *error) {
    error_set(error, (Span){0}, "'%s' is an input; it will not be overwritten", path);
}
