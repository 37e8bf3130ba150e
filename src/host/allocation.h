/* Allocation that ends the process when memory runs out. The core raises an error instead, since
 * it also runs inside other people's programs. */
#pragma once

#include "base/arena.h"

_Noreturn void allocation_fail(void);
void *allocation_zeroed(size_t count, size_t size);
/* An arena to use outside error_try. */
Arena allocation_arena(void);
/* A copy of a user's text that is safe to print. The caller frees it. */
char *allocation_clean_text(const char *text);
