/* Builds a memory access lane by lane, for instructions that work out their own addresses:
 * asynchronous copies, mbarriers, matrix loads, textures and printf. */
#pragma once

#include "simt/memory/load_store.h"

/* Starts an access. `bytes` is each lane's size and alignment. */
Access *lane_access_begin(Accesses *accesses, int bytes, bool stores);
/* Adds a lane that uses `bytes` bytes at the address. Returns those bytes, or null after a fault.
 * All the lanes of one access must use one state space. */
uint8_t *lane_access_add(Warp *warp, Access *access, int lane, StateSpace space, uint64_t address,
                         int bytes);
/* Writes simulated memory, such as the bytes from lane_access_add, and tells spin detection if they
 * changed. */
INLINE void lane_access_write(Warp *warp, uint8_t *to, const void *from, size_t bytes) {
    warp->grid->state.progress_events += memcmp(to, from, bytes) != 0;
    memcpy(to, from, bytes);
}
/* Ends the newest access and tells the observers of it. An access with no lane is dropped. */
void lane_access_end(Warp *warp, Accesses *accesses);

/* Returns the bytes at a generic address, or null after a fault. No Access is recorded. */
const uint8_t *lane_access_peek(const Warp *warp, int lane, uint64_t address, int bytes);
/* Peeks at a string that ends with a zero byte, or after `most` bytes. */
Span lane_access_peek_text(const Warp *warp, int lane, uint64_t address, int most);
