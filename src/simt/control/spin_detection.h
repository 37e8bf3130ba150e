/* Detects loops that make no progress. spin_detection.c explains how. */
#pragma once

#include "simt/warp.h"

/* Called when `lanes` have taken a backward branch. Returns whether the warp as a whole is now
 * known to spin. */
bool spin_check_back_edge(Warp *warp, Bitmask lanes);

/* Called for a poll: an atomic or a volatile load that left memory unchanged. */
INLINE void spin_note_poll(Warp *warp, uint64_t address, uint64_t value) {
    SpinDetector *spin = &warp->spin;
    spin->poll_hash = hash_mix(hash_mix(spin->poll_hash + 1, address), value);
}
