#include "base/bytes.h"

#include <xxhash.h>

uint64_t bytes_hash(uint64_t hash, const void *bytes, size_t size) {
    return XXH3_64bits_withSeed(bytes, size, hash);
}
