/* A compressed copy of a block of memory. Most of a GPU's state is zeros and repeats. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum { HOST_PAGE_BYTES = 4096 };

typedef struct {
    size_t size; /* of the copy; an empty copy stands for memory of zeros */
    char *bytes;
} CompressedCopy;

/* `size` is whole pages. False if there is no memory for the copy. */
bool compressed_copy_save(CompressedCopy *copy, const uint8_t *memory, size_t size);
/* Writes only pages that need it, so memory that was never used stays unmapped. */
void compressed_copy_restore(const CompressedCopy *copy, uint8_t *memory, size_t size);
void compressed_copy_free(CompressedCopy *copy);
