#include "host/large_pages.h"

#include <sys/mman.h>

void *large_pages_take(Arena *arena, size_t size) {
    char *bytes = arena_take_aligned(arena, size, 1);
#ifdef MADV_HUGEPAGE
    enum { LARGE_PAGE = 2 << 20 };
    size_t skipped = -(uintptr_t)bytes % LARGE_PAGE;
    if (size >= skipped + LARGE_PAGE)
        madvise(bytes + skipped, (size - skipped) / LARGE_PAGE * LARGE_PAGE, MADV_HUGEPAGE);
#endif
    return bytes;
}
