#include "host/files.h"

#include <errno.h>
#include <fcntl.h>
#include <ftw.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

char *path_real(Arena *arena, const char *path) {
    char real[PATH_MAX];
    return realpath(path, real) ? arena_format(arena, "%s", real) : NULL;
}

bool path_is_link(const char *path) {
    struct stat status;
    return lstat(path, &status) == 0 && S_ISLNK(status.st_mode);
}

bool file_is_same(const char *path, const char *other) {
    struct stat a, b;
    return stat(path, &a) == 0 && stat(other, &b) == 0 && a.st_dev == b.st_dev &&
           a.st_ino == b.st_ino;
}

Bytes file_read(Arena *arena, const char *path) {
    struct stat status;
    if (stat(path, &status) != 0)
        return (Bytes){0};
    errno = S_ISDIR(status.st_mode) ? EISDIR : EINVAL;
    if (!S_ISREG(status.st_mode))
        return (Bytes){0};
    uint8_t *bytes = NEW(arena, uint8_t, (size_t)status.st_size + 1);
    FILE *file = fopen(path, "rbe");
    if (!file)
        return (Bytes){0};
    size_t size = fread(bytes, 1, (size_t)status.st_size, file);
    fclose(file);
    return (Bytes){bytes, size};
}

bool file_close(FILE *file) {
    bool has_failed = ferror(file);
    return fclose(file) == 0 && !has_failed;
}

bool folder_make(Arena *arena, const char *path) {
    char *inside = arena_format(arena, "%s/.", path);
    for (char *slash = strchr(inside + 1, '/'); slash; slash = strchr(slash + 1, '/')) {
        *slash = '\0';
        if (mkdir(inside, 0777) != 0 && errno != EEXIST)
            return false;
        *slash = '/';
    }
    errno = ENOENT;
    return *path && access(inside, W_OK) == 0;
}

static int remove_entry(const char *path, const struct stat *status, int kind, struct FTW *place) {
    (void)status, (void)kind, (void)place;
    remove(path);
    return 0;
}

void folder_remove(const char *path) {
    enum { OPEN_FOLDERS = 8 };
    nftw(path, remove_entry, OPEN_FOLDERS, FTW_DEPTH | FTW_PHYS);
}

const char *folder_for_temporaries(void) {
    const char *named = getenv("TMPDIR");
    return named && *named == '/' ? named : "/tmp";
}
