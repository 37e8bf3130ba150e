/* Which bytes of an allocation have been written, so that the hazard checker can find reads of the
 * others. An allocation with no bitmap counts as all written. */
#pragma once

#include "gpu/memory.h"

/* Makes every byte unwritten, until written_mark says otherwise. False if the host has no room. */
bool written_start_tracking(Allocation *allocation);
void written_mark(Allocation *allocation, int64_t offset, int64_t size);
/* Only in an allocation that has never been written whole. */
void written_unmark(Allocation *allocation, int64_t offset, int64_t size);
bool written_covers(const Allocation *allocation, int64_t offset, int64_t size);
INLINE bool written_has_gaps(const Allocation *allocation) {
    return allocation->written && allocation->written_count < allocation->size;
}
/* Gives each byte of the target the state of the byte that is copied to it. The host's
 * stores to mapped memory are not seen, so such a target always becomes written. */
void written_copy(Allocation *target, int64_t to, const Allocation *source, int64_t from,
                  int64_t size);
