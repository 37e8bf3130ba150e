/* Notices loops that get nowhere: one side of a warp gives way, or the run ends as a deadlock. */
#pragma once

#include "sim/state.h"

/* Called when `lanes` have taken a branch backwards. */
void go_round(const Seat *seat, Set lanes);

/* Called for an atomic or a volatile load that left memory as it was. */
INLINE void note_poll(const Seat *seat, uint64_t address, uint64_t value) {
    Loop *loop = loop_of(seat);
    loop->polled = hash_mix(hash_mix(loop->polled + 1, address), value);
}
