#include "base/pages.h"

#include "base/arena.h"

#include <stdlib.h>
#include <string.h>

static bool is_kept(const uint8_t *memory, size_t page, const bool *wanted) {
    static const uint8_t zeros[COPIED_PAGE_BYTES];
    return wanted ? wanted[page]
                  : memcmp(memory + page * COPIED_PAGE_BYTES, zeros, sizeof zeros) != 0;
}

size_t pages_measure(const uint8_t *memory, size_t size, const bool *wanted) {
    size_t count = 0;
    for (size_t page = 0; page < size / COPIED_PAGE_BYTES; page++)
        count += is_kept(memory, page, wanted);
    return count * COPIED_PAGE_BYTES;
}

Pages pages_save(const uint8_t *memory, size_t size, const bool *wanted) {
    Pages pages = {.numbers = allocate(size / COPIED_PAGE_BYTES, sizeof(uint32_t))};
    for (size_t page = 0; page < size / COPIED_PAGE_BYTES; page++)
        if (is_kept(memory, page, wanted))
            pages.numbers[pages.count++] = (uint32_t)page;
    pages.numbers = reallocate(pages.numbers, pages.count, sizeof(uint32_t));
    pages.bytes = reallocate(NULL, pages.count, COPIED_PAGE_BYTES);
    for (size_t i = 0; i < pages.count; i++)
        memcpy(pages.bytes + i * COPIED_PAGE_BYTES,
               memory + (size_t)pages.numbers[i] * COPIED_PAGE_BYTES, COPIED_PAGE_BYTES);
    return pages;
}

void pages_restore(const Pages *pages, uint8_t *memory) {
    for (size_t i = 0; i < pages->count; i++)
        memcpy(memory + (size_t)pages->numbers[i] * COPIED_PAGE_BYTES,
               pages->bytes + i * COPIED_PAGE_BYTES, COPIED_PAGE_BYTES);
}

void pages_clear(uint8_t *memory, size_t size) {
    for (size_t page = 0; page < size / COPIED_PAGE_BYTES; page++)
        if (is_kept(memory, page, NULL))
            memset(memory + page * COPIED_PAGE_BYTES, 0, COPIED_PAGE_BYTES);
}

void pages_free(Pages *pages) {
    free(pages->numbers);
    free(pages->bytes);
    *pages = (Pages){0};
}
