#include "gpu/written.h"

#include <stdlib.h>

enum { PAGE_BYTES = 32 << 10 }; /* of an allocation, whose bits WrittenMarks copies at a time */

/* The bits of the byte that holds bit `at`, from there up to bit `end`. */
static uint8_t mask_from(uint64_t at, uint64_t end) {
    return (uint8_t)(first_bits((int)MIN(end - at, 8)) << at % 8);
}

/* `all` is a byte whose bits have the value that is asked for. */
static bool are_all(uint8_t all, const uint8_t *bits, uint64_t at, uint64_t end) {
    for (; at < end; at = (at | 7) + 1)
        if (mask_from(at, end) & (bits[at / 8] ^ all))
            return false;
    return true;
}

static void set_all(uint8_t *bits, uint64_t at, uint64_t end) {
    uint64_t whole = MIN((at + 7) / 8 * 8, end), rest = MAX(end / 8 * 8, whole);
    if (at < whole)
        bits[at / 8] |= mask_from(at, whole);
    if (whole < rest)
        memset(bits + whole / 8, UINT8_MAX, (rest - whole) / 8);
    if (rest < end)
        bits[rest / 8] |= mask_from(rest, end);
}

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

bool written_covers(const Allocation *allocation, int64_t offset, int64_t size) {
    return !written_has_gaps(allocation) ||
           are_all(UINT8_MAX, allocation->written, offset, offset + size);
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

WrittenMarks written_marks_new(Arena *arena, const Memory *memory) {
    return (WrittenMarks){.memory = memory, .pages.arena = arena};
}

static uint64_t page_key(const Allocation *allocation, int64_t number) {
    return (uint64_t)number << 32 | (uint32_t)allocation->index;
}

static uint8_t *copied_page(const WrittenMarks *marks, const Allocation *allocation,
                            int64_t number) {
    return int_map_get(&marks->pages, page_key(allocation, number));
}

static uint8_t *committed_page(const Allocation *allocation, int64_t number) {
    return allocation->written + number * (PAGE_BYTES / 8);
}

/* The bytes that the bits of a page take. */
static int64_t page_length(const Allocation *allocation, int64_t number) {
    return divide_up(MIN(allocation->size - number * PAGE_BYTES, PAGE_BYTES), 8);
}

static uint8_t *writable_page(WrittenMarks *marks, const Allocation *allocation, int64_t number) {
    uint8_t *copy = copied_page(marks, allocation, number);
    if (copy)
        return copy;
    int64_t length = page_length(allocation, number);
    return int_map_set(&marks->pages, page_key(allocation, number),
                       memcpy(NEW(marks->pages.arena, uint8_t, length),
                              committed_page(allocation, number), length));
}

void written_marks_add(WrittenMarks *marks, const Allocation *allocation, int64_t offset,
                       int64_t size) {
    for (int64_t count = 0; size > 0 && written_has_gaps(allocation);
         offset += count, size -= count) {
        int64_t number = offset / PAGE_BYTES, at = offset % PAGE_BYTES;
        count = MIN(size, PAGE_BYTES - at);
        set_all(writable_page(marks, allocation, number), at, at + count);
    }
}

void written_marks_scatter(WrittenMarks *marks, const Allocation *allocation,
                           const uint64_t *addresses, Bitmask lanes, int size) {
    const uint64_t start = allocation->address, mask = first_bits(size);
    uint64_t number = 0;
    uint8_t *bits = NULL;
    EACH_BIT (lane, lanes) {
        uint64_t offset = addresses[lane] - start;
        if (offset % 8 + size > 8) {
            written_marks_add(marks, allocation, (int64_t)offset, size);
            continue;
        }
        if (!bits || offset / PAGE_BYTES != number) {
            number = offset / PAGE_BYTES;
            bits = writable_page(marks, allocation, (int64_t)number);
        }
        bits[offset % PAGE_BYTES / 8] |= (uint8_t)(mask << offset % 8);
    }
}

void written_marks_remove(WrittenMarks *marks, Allocation *allocation, int64_t offset,
                          int64_t size) {
    for (int64_t at = offset; allocation->written && at < offset + size; at++) {
        uint8_t *copy = copied_page(marks, allocation, at / PAGE_BYTES),
                others = (uint8_t)~bit((int)(at % 8));
        allocation->written_count -= has_bit(allocation->written[at / 8], (int)(at % 8));
        allocation->written[at / 8] &= others;
        if (copy)
            copy[at % PAGE_BYTES / 8] &= others;
    }
}

INLINE bool marks_are_all(uint8_t all, const WrittenMarks *marks, const Allocation *allocation,
                          int64_t offset, int64_t size) {
    for (int64_t count = 0; size > 0; offset += count, size -= count) {
        int64_t number = offset / PAGE_BYTES, at = offset % PAGE_BYTES;
        const uint8_t *bits = copied_page(marks, allocation, number);
        count = MIN(size, PAGE_BYTES - at);
        if (!are_all(all, bits ? bits : committed_page(allocation, number), at, at + count))
            return false;
    }
    return true;
}

bool written_marks_cover(const WrittenMarks *marks, const Allocation *allocation, int64_t offset,
                         int64_t size) {
    return !written_has_gaps(allocation) ||
           marks_are_all(UINT8_MAX, marks, allocation, offset, size);
}

bool written_marks_miss(const WrittenMarks *marks, const Allocation *allocation, int64_t offset,
                        int64_t size) {
    return written_has_gaps(allocation) && marks_are_all(0, marks, allocation, offset, size);
}

VECTORIZED static bool commit_page(Allocation *allocation, int64_t number, const uint8_t *copy) {
    uint8_t *bits = committed_page(allocation, number);
    int64_t fresh = 0, length = page_length(allocation, number);
    for (int64_t at = 0; at < length; at++) {
        fresh += count_bits(copy[at] & ~bits[at]);
        bits[at] |= copy[at];
    }
    allocation->written_count += fresh;
    return fresh;
}

bool written_marks_commit(const WrittenMarks *marks) {
    bool has_changed = false;
    EACH (const IntMapSlot, page, marks->pages.slots)
        if (page->value)
            has_changed |= commit_page(marks->memory->allocations[(uint32_t)page->key],
                                       (int64_t)(page->key >> 32), page->value);
    return has_changed;
}
