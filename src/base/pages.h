/* A copy of a block of memory that leaves out the pages that are all zeros. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum { COPIED_PAGE_BYTES = 4096 };

typedef struct {
    size_t count;
    uint32_t *numbers; /* rising */
    uint8_t *bytes;
} Pages;

/* Sizes are whole pages. `wanted` chooses the pages to keep; if null, those that are not zeros are.
 */
size_t pages_measure(const uint8_t *memory, size_t size, const bool *wanted);
Pages pages_save(const uint8_t *memory, size_t size, const bool *wanted);
/* Copies the saved pages back, and leaves the others alone. */
void pages_restore(const Pages *pages, uint8_t *memory);
/* Touches only pages that need it, so memory that was never used stays unmapped. */
void pages_clear(uint8_t *memory, size_t size);
void pages_free(Pages *pages);
