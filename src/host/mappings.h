/* Memory that is mapped from the system, where malloc will not do. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

/* Zeroed pages, which lie at `hint` if that address is free. They take the host's memory only once
 * they are touched. Null if there is no room. */
void *mapping_of_zeros(void *hint, size_t size);
/* Maps a whole file, so that all processes see each other's writes to it. The file is first made or
 * lengthened to have `min_size` bytes. Null, with errno set, on an error. */
void *mapping_of_file(const char *path, size_t min_size);
/* Whether the pages of these bytes, which are from mapping_of_zeros, have never been written. A
 * page that has been read may count as written. */
bool mapping_is_untouched(const void *start, size_t size);
void mapping_free(void *start, size_t size);
