/* Asks the file system about files and folders, and reads a part of a file. */
#pragma once

#include "host/files.h"

#include <time.h>

/* All fields are zero if there is no such file. Links are followed. */
typedef struct {
    bool exists, is_regular, is_folder;
    int64_t size, device, inode;
    struct timespec changed; /* the last change of its contents or its attributes */
} FileFacts;

FileFacts file_facts(const char *path);
/* Whether one of the paths leads to the file that `path` leads to. */
bool file_is_among(const char *path, const Paths *paths);
/* Reads up to `*size` bytes from `offset`, and sets `*size` to their count. Returns null, or why
 * the file cannot be read. */
const char *file_read_part(const char *path, size_t offset, uint8_t *to, size_t *size);
/* Adds the names in a folder, with "." and "..", in alphabetical order. False, with errno set, if
 * the folder cannot be read. */
bool folder_list_names(Arena *arena, const char *folder, Paths *names);
