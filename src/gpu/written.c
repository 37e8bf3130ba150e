#include "gpu/written.h"

#include <stdlib.h>

bool written_start_tracking(Allocation *allocation) {
    free(allocation->written);
    allocation->written_count = 0;
    allocation->written = calloc(allocation->size / 8 + 1, 1);
    return allocation->written;
}

void written_mark(Allocation *allocation, int64_t offset, int64_t size) {
    if (size == allocation->size)
        allocation->written_count = size;
    for (int64_t at = offset, end = offset + size; written_has_gaps(allocation) && at < end;) {
        int count = (int)MIN(8 - at % 8, end - at);
        uint8_t *bits = &allocation->written[at / 8],
                fresh = (uint8_t)(first_bits(count) << at % 8 & ~*bits);
        *bits |= fresh;
        allocation->written_count += count_bits(fresh);
        at += count;
    }
}

void written_unmark(Allocation *allocation, int64_t offset, int64_t size) {
    for (int64_t at = offset; allocation->written && at < offset + size; at++) {
        allocation->written_count -= has_bit(allocation->written[at / 8], (int)(at % 8));
        allocation->written[at / 8] &= (uint8_t)~bit((int)(at % 8));
    }
}

bool written_covers(const Allocation *allocation, int64_t offset, int64_t size) {
    for (int64_t at = offset, end = offset + size; written_has_gaps(allocation) && at < end;) {
        int count = (int)MIN(8 - at % 8, end - at);
        if (first_bits(count) << at % 8 & ~allocation->written[at / 8])
            return false;
        at += count;
    }
    return true;
}

/* Gives an allocation that counts as all written a bitmap that says so. False if it can have none:
 * the host writes managed and pinned memory unseen. */
static bool spell_out(Allocation *allocation) {
    if (written_has_gaps(allocation))
        return true;
    if (allocation->is_mapped || (!allocation->written && !written_start_tracking(allocation)))
        return false;
    memset(allocation->written, UINT8_MAX, allocation->size / 8 + 1);
    allocation->written_count = allocation->size;
    return true;
}

void written_copy(Allocation *target, int64_t to, const Allocation *source, int64_t from,
                  int64_t size) {
    if (written_covers(source, from, size) || !spell_out(target)) {
        written_mark(target, to, size);
        return;
    }
    /* Each step stays within one byte of both bitmaps. */
    for (int64_t end = to + size, count = 0; to < end; to += count, from += count) {
        count = MIN(8 - MAX(to % 8, from % 8), end - to);
        uint8_t *bits = &target->written[to / 8],
                mask = (uint8_t)(first_bits((int)count) << to % 8),
                copied = (uint8_t)(source->written[from / 8] >> from % 8 << to % 8 & mask);
        target->written_count += count_bits(copied) - count_bits(*bits & mask);
        *bits = (uint8_t)((*bits & ~mask) | copied);
    }
}
