/* A run of bytes that need not be text, and its hash. */
#pragma once

#include <stddef.h>
#include <stdint.h>

typedef struct {
    const uint8_t *at;
    size_t size;
} Bytes;

/* A `hash` from an earlier call chains several runs together. */
uint64_t bytes_hash(uint64_t hash, const void *bytes, size_t size);
