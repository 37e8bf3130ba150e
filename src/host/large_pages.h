/* Memory in the host's large pages, which spare its TLB. */
#pragma once

#include "base/arena.h"

/* As arena_take_aligned, for a block that is used all over, again and again. A kernel's arrays do
 * without: a virtual machine may give free large pages back to its host, and then takes five times
 * as long to get them as to get small ones. */
void *large_pages_take(Arena *arena, size_t size);
