/* Checks the addresses of a gather or a scatter, for texture fetches and matrix moves. Such an
 * instruction works out its own addresses, so they have no pattern that is worth keeping. */
#pragma once

#include "simt/memory/lane_access.h"

typedef struct {
    StateSpace space;
    int slice;
    uint32_t lanes; /* those of the slice that take part */
    uint64_t addresses[VREG_LANES];
    uint8_t *bytes[VREG_LANES]; /* where each address lies in the host's memory */
} LaneAddresses;

/* Does what lane_access_add does, for all the lanes at once, and fills their `bytes`. A lane that
 * takes no part gets the bytes of a lane that does, so that a load needs no mask. At least one lane
 * must take part. Returns false after a fault. */
bool gather_scatter_locate(Warp *warp, Access *access, LaneAddresses *where);
