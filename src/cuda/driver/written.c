#include "cuda/driver/written.h"

#include "cuda/driver/regions.h"

/* Makes the bits of an allocation that is all written say so. False if it can have none: the host
 * writes managed and pinned memory unseen. */
static bool spell_out(Allocation *allocation) {
    if (has_unwritten(allocation))
        return true;
    if (!is_device_address(allocation->address) ||
        (!allocation->written && !start_unwritten(allocation)))
        return false;
    memset(allocation->written, UINT8_MAX, allocation->size / 8 + 1);
    allocation->written_count = allocation->size;
    return true;
}

void written_copy(Allocation *target, int64_t to, const Allocation *source, int64_t from,
                  int64_t size) {
    if (is_written(source, from, size) || !spell_out(target)) {
        note_written(target, to, size);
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
