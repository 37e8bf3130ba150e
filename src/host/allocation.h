/* Allocation for the program's own parts, which end it when memory runs out.
 * The core runs inside other people's programs too, so it is linked without this. */
#pragma once

#include "base/arena.h"

_Noreturn void allocation_fail(void);
void *allocation_zeroed(size_t count, size_t size);
/* An arena to use outside `attempt`. */
Arena allocation_arena(void);
/* A copy of a user's text that is safe to print. The caller frees it. */
char *allocation_clean_text(const char *text);
