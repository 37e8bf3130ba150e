#include "host/shared_files.h"

#include <dirent.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

char *shared_folder_create(Arena *arena) {
    return mkdtemp(arena_format(arena, "%s/warploom-XXXXXX", folder_for_temporaries()));
}

void shared_folder_add_subfolder(const char *path) {
    mkdir(path, 0777);
}

Paths shared_folder_list(Arena *arena, const char *folder, const char *prefix) {
    Paths paths = {0};
    struct dirent **entries = NULL;
    for (int i = 0, count = scandir(folder, &entries, NULL, alphasort); i < count; i++) {
        if (strncmp(entries[i]->d_name, prefix, strlen(prefix)) == 0)
            *APPEND(arena, paths) = arena_format(arena, "%s/%s", folder, entries[i]->d_name);
        free(entries[i]);
    }
    free((void *)entries);
    return paths;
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

bool shared_file_is_stderr_of(int process) {
    return file_is_same("/proc/self/fd/2", phrase("/proc/%d/fd/2", process).text);
}
