/* Finding NVIDIA's tools, and the user's cache of what they made. */
#pragma once

#include "host/files.h"

/* On the PATH; null if it is not there. */
const char *tool_find(Arena *arena, const char *name);
/* "; add /usr/local/cuda/bin" if it is there, or nothing. */
Phrase tool_hint(const char *name);
/* Changes when the tool does. */
uint64_t tool_hash(uint64_t hash, const char *path);

const char *cache_folder(ErrorContext *errors, Span place);
/* A new folder in the cache, from which results enter it by renaming. */
const char *cache_work_folder(ErrorContext *errors, Span place, const char *cache);
/* Fails, as the host's fault, if the cache's disk is too full for NVIDIA's tools. */
void cache_require_room(ErrorContext *errors, Span place, const char *cache);
/* Removes what has not been used for a week. */
void cache_drop_unused(Arena *arena, const char *cache);
