/* Memory, lane by lane, for the instructions that work out their addresses by themselves. */
#pragma once

#include "simt/memory/load_store.h"

/* `bytes` is each lane's size and alignment. */
Access *lane_access_begin(Accesses *accesses, int bytes, bool stores);
/* Adds a lane that uses `bytes` of its own, and returns them; null after a fault. All the lanes of
 * one access must go to one memory. */
uint8_t *lane_access_add(Warp *warp, Access *access, int lane, StateSpace space, uint64_t address,
                         int bytes);
/* For bytes that `reach` gave. */
void lane_access_write(Warp *warp, uint8_t *to, const void *from, size_t bytes);
/* Tells the observers, or drops an access with no lane. */
void lane_access_end(Warp *warp, Accesses *accesses);

/* Reads with no access to show for it; null after a fault. */
const uint8_t *lane_access_peek(const Warp *warp, int lane, uint64_t address, int bytes);
/* The same for a text, of which at most `most` bytes count. */
Span lane_access_peek_text(const Warp *warp, int lane, uint64_t address, int most);
