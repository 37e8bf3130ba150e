/* Paths, folders, and files that are not text to parse. */
#pragma once

#include "base/error.h"

#include <stdint.h>

typedef struct {
    const uint8_t *at;
    size_t size;
} Bytes;

typedef LIST(const char *) Paths;

/* As sprintf, with no limit on the length. */
char *formatted(Arena *arena, const char *format, ...) PRINTF(2);
/* Replaces each `part` of the text with something that is no longer. */
void text_shorten(char *text, const char *part, const char *replacement);
const char *path_name(const char *path);
/* In any letter case. `ending` starts with its dot. */
bool path_has_ending(const char *path, const char *ending);
/* "." for a bare name. */
char *path_folder(Arena *arena, const char *path);
/* Absolute, and with no link in it. Null if there is no such file. */
char *path_real(Arena *arena, const char *path);
/* From a list with colons, such as PATH, which may be null. */
void paths_add_list(Arena *arena, Paths *paths, const char *list);
/* The file that `path` names, which is relative to the file that it stands in. */
char *path_resolve(Arena *arena, Span path);
/* ptxas cannot read a quotation mark in a file's name, so we give it this wide one. */
#define QUOTE_STAND_IN "\uff02"
/* Undoes the escapes with which a compiler writes a path between quotation marks. The backslashes
 * of a Windows path become slashes. */
char *path_unescape(Arena *arena, Span path);
bool path_is_link(const char *path);
bool same_file(const char *path, const char *other);

/* A regular file, with a NUL after it. `at` is null, and errno set, if it cannot be read. */
Bytes file_read(Arena *arena, const char *path);
/* False if anything that was written to the file is lost. */
bool file_close(FILE *file);
uint64_t hash_bytes(uint64_t hash, const void *bytes, size_t size);

/* With its parents. False, with errno set, unless it is then a folder that we may write to. */
bool folder_make(Arena *arena, const char *path);
/* With all that it holds. */
void folder_remove(const char *path);
const char *temporary_folder(void);
