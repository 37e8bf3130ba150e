/* The names of files, as text. Nothing here looks at the disk. */
#pragma once

#include "base/span.h"

typedef LIST(const char *) Paths;

const char *path_name(const char *path);
/* Ignores letter case. `ending` starts with its dot. */
bool path_has_ending(const char *path, const char *ending);
/* The folder of a bare name is ".". */
char *path_folder(Arena *arena, const char *path);
/* Adds the paths of a list with colons, such as PATH, which may be null. */
void paths_add_list(Arena *arena, Paths *paths, const char *list);
/* The file that `path` names, which is relative to the file that it stands in. */
char *path_resolve(Arena *arena, Span path);
/* ptxas cannot read a quotation mark in a file's name, so we give it this wide quotation mark. */
#define QUOTE_STAND_IN "\uff02"
/* Undoes the escapes with which a compiler writes a path between quotation marks. The backslashes
 * of a Windows path become slashes. */
char *path_unescape(Arena *arena, Span path);
