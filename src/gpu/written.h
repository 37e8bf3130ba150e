/* Which bytes of an allocation have been written, so that the hazard checker can find reads of the
 * others. An allocation with no bitmap counts as all written. */
#pragma once

#include "base/int_map.h"
#include "gpu/memory.h"

/* Makes every byte unwritten, until written_mark says otherwise. False if the host has no room. */
bool written_start_tracking(Allocation *allocation);
void written_mark(Allocation *allocation, int64_t offset, int64_t size);
bool written_covers(const Allocation *allocation, int64_t offset, int64_t size);
INLINE bool written_has_gaps(const Allocation *allocation) {
    return allocation->written && allocation->written_count < allocation->size;
}
/* Gives each byte of the target the state of the byte that is copied to it. The host's
 * stores to mapped memory are not seen, so such a target always becomes written. */
void written_copy(Allocation *target, int64_t to, const Allocation *source, int64_t from,
                  int64_t size);

/* Marks that are kept apart from the allocations until they are committed. So several host threads
 * can each have their own, and a run that is given up leaves none behind. */
typedef struct {
    const Memory *memory;
    IntMap pages; /* a changed copy of a page's bits, by the allocation's index and the page's */
} WrittenMarks;

WrittenMarks written_marks_new(Arena *arena, const Memory *memory);
void written_marks_add(WrittenMarks *marks, const Allocation *allocation, int64_t offset,
                       int64_t size);
/* Adds `size` bytes at the address of each of `lanes`. They all lie in the allocation. */
void written_marks_scatter(WrittenMarks *marks, const Allocation *allocation,
                           const uint64_t *addresses, Bitmask lanes, int size);
/* Makes the bytes unwritten, in the allocation too, which must never have been written whole. */
void written_marks_remove(WrittenMarks *marks, Allocation *allocation, int64_t offset,
                          int64_t size);
/* As written_covers would be after a commit. */
bool written_marks_cover(const WrittenMarks *marks, const Allocation *allocation, int64_t offset,
                         int64_t size);
/* Whether none of the bytes would be written after a commit. */
bool written_marks_miss(const WrittenMarks *marks, const Allocation *allocation, int64_t offset,
                        int64_t size);
/* Returns whether any byte was not written before. */
bool written_marks_commit(const WrittenMarks *marks);
