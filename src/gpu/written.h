/* Which bytes of an allocation have been written, so that the hazard checker can find reads of the
 * others. An allocation with no bitmap counts as all written. */
#pragma once

#include "gpu/memory.h"

/* Makes every byte unwritten, until note_written says otherwise. False if the host has no room. */
bool start_unwritten(Allocation *allocation);
void note_written(Allocation *allocation, int64_t offset, int64_t size);
/* Only in an allocation that has never been written whole. */
void note_unwritten(Allocation *allocation, int64_t offset, int64_t size);
bool is_written(const Allocation *allocation, int64_t offset, int64_t size);
INLINE bool has_unwritten(const Allocation *allocation) {
    return allocation->written && allocation->written_count < allocation->size;
}
/* Gives each byte of the target the state of the byte that is copied to it. The host's
 * stores to mapped memory are not seen, so such a target always becomes written. */
void written_copy(Allocation *target, int64_t to, const Allocation *source, int64_t from,
                  int64_t size);
