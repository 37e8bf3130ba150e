/* For each run of a few pages, a copy has a length and then that many bytes of LZ4. A run of zeros
 * has the length 0. */
#include "base/compressed_copy.h"

#include "base/bits.h"

#include <lz4.h>
#include <stdlib.h>
#include <string.h>

enum {
    RUN_BYTES = 8 * HOST_PAGE_BYTES,
    MOST_PACKED = LZ4_COMPRESSBOUND(RUN_BYTES),
    ACCELERATION = 8
};

static bool is_blank(const uint8_t *memory, size_t size) {
    static const uint8_t zeros[RUN_BYTES];
    return memcmp(memory, zeros, size) == 0;
}

bool compressed_copy_save(CompressedCopy *copy, const uint8_t *memory, size_t size) {
    *copy = (CompressedCopy){0};
    if (size == 0)
        return true;
    char *room = malloc((size / RUN_BYTES + 1) * (sizeof(int) + MOST_PACKED));
    size_t used = 0;
    for (size_t at = 0; room && at < size; at += RUN_BYTES) {
        size_t bytes = MIN(size - at, RUN_BYTES);
        int length = is_blank(memory + at, bytes)
                         ? 0
                         : LZ4_compress_fast((const char *)memory + at, room + used + sizeof length,
                                             (int)bytes, MOST_PACKED, ACCELERATION);
        memcpy(room + used, &length, sizeof length);
        used += sizeof length + length;
    }
    copy->bytes = room ? realloc(room, used) : NULL;
    if (copy->bytes)
        copy->size = used;
    else
        free(room);
    return copy->bytes;
}

void compressed_copy_restore(const CompressedCopy *copy, uint8_t *memory, size_t size) {
    for (size_t at = 0, used = 0; at < size; at += RUN_BYTES) {
        size_t bytes = MIN(size - at, RUN_BYTES);
        int length = 0;
        if (used < copy->size)
            memcpy(&length, copy->bytes + used, sizeof length);
        if (length)
            LZ4_decompress_safe(copy->bytes + used + sizeof length, (char *)memory + at, length,
                                (int)bytes);
        else if (!is_blank(memory + at, bytes))
            memset(memory + at, 0, bytes);
        used += sizeof length + length;
    }
}

void compressed_copy_free(CompressedCopy *copy) {
    free(copy->bytes);
    *copy = (CompressedCopy){0};
}
