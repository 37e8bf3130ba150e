#include "host/shared_files.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>

#include <sys/stat.h>
#include <unistd.h>

char *shared_folder_create(Arena *arena) {
    return mkdtemp(arena_format(arena, "%s/warploom-XXXXXX", folder_for_temporaries()));
}

void shared_folder_add_subfolder(const char *path) {
    mkdir(path, 0777);
}

bool shared_file_exists(const char *path) {
    return lstat(path, &(struct stat){0}) == 0;
}

bool shared_file_append(const char *path, const void *bytes, size_t size) {
    int file = open(path, O_WRONLY | O_APPEND | O_CREAT | O_CLOEXEC, 0600);
    bool is_written = file >= 0 && write(file, bytes, size) == (ssize_t)size;
    if (file >= 0)
        close(file);
    return is_written;
}

int shared_file_lock(const char *path) {
    int file = open(path, O_RDWR | O_CREAT | O_CLOEXEC, 0600);
    while (file >= 0 && lockf(file, F_LOCK, 0) != 0 && errno == EINTR)
        ;
    return file;
}

bool shared_file_is_stderr_of(int process) {
    return file_is_same("/proc/self/fd/2", phrase("/proc/%d/fd/2", process).text);
}
