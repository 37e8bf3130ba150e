/* Files and folders on the disk. source.h reads the files that are text to parse. */
#pragma once

#include "base/bytes.h"
#include "base/error.h"
#include "base/path.h"

/* Returns the absolute path with no link in it. Null if there is no such file. */
char *path_real(Arena *arena, const char *path);
bool path_is_link(const char *path);
bool file_is_same(const char *path, const char *other);

/* Reads a regular file, and puts a NUL after it. `at` is null, and errno set, if it cannot be read.
 */
Bytes file_read(Arena *arena, const char *path);
/* Returns false if anything that was written to the file is lost. */
bool file_close(FILE *file);

/* Makes a folder with its parents. Returns false, with errno set, unless it is then a folder that
 * we may write to. */
bool folder_make(Arena *arena, const char *path);
/* Removes a folder with all that it holds. */
void folder_remove(const char *path);
const char *folder_for_temporaries(void);
