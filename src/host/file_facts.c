#include "host/file_facts.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#ifdef __APPLE__
#define st_ctim st_ctimespec
#endif

FileFacts file_facts(const char *path) {
    struct stat status;
    return stat(path, &status) != 0 ? (FileFacts){0}
                                    : (FileFacts){.exists = true,
                                                  .is_regular = S_ISREG(status.st_mode),
                                                  .is_folder = S_ISDIR(status.st_mode),
                                                  .size = status.st_size,
                                                  .device = (int64_t)status.st_dev,
                                                  .inode = (int64_t)status.st_ino,
                                                  .changed = status.st_ctim};
}

bool file_is_among(const char *path, const Paths *paths) {
    EACH (const char *, other, *paths)
        if (file_is_same(path, *other))
            return true;
    return false;
}

/* O_NONBLOCK keeps `open` from waiting for the writer of a named pipe. */
const char *file_read_part(const char *path, size_t offset, uint8_t *to, size_t *size) {
    struct stat status = {0};
    int descriptor = open(path, O_RDONLY | O_NONBLOCK | O_CLOEXEC);
    ssize_t got = descriptor < 0 || fstat(descriptor, &status) != 0 ? -1 : 0;
    size_t done = 0;
    while (S_ISREG(status.st_mode) && done < *size &&
           (got = pread(descriptor, to + done, *size - done, (off_t)(offset + done))) > 0)
        done += (size_t)got;
    const char *problem = got < 0                   ? strerror(errno)
                          : S_ISREG(status.st_mode) ? NULL
                                                    : "it is not a regular file";
    if (descriptor >= 0)
        close(descriptor);
    *size = done;
    return problem;
}

bool folder_list_names(Arena *arena, const char *folder, Paths *names) {
    struct dirent **entries = NULL;
    int count = scandir(folder, &entries, NULL, alphasort);
    if (count < 0)
        return false;
    for (int i = 0; i < count; i++) {
        *APPEND(arena, *names) = arena_format(arena, "%s", entries[i]->d_name);
        free(entries[i]);
    }
    free((void *)entries);
    return true;
}
