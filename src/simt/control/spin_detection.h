/* Notices loops that get nowhere. loops.c explains how. */
#pragma once

#include "simt/warp.h"

/* Called when `lanes` have taken a branch backwards. Returns whether that shows that the warp as a
 * whole spins. */
bool spin_check_back_edge(Warp *warp, Set lanes);

/* Called for an atomic or a volatile load that left memory as it was. */
INLINE void spin_note_poll(Warp *warp, uint64_t address, uint64_t value) {
    SpinDetector *loop = &warp->loop;
    loop->poll_hash = hash_mix(hash_mix(loop->poll_hash + 1, address), value);
}
