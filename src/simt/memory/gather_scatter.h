/* Checks the addresses of a gather or a scatter, for texture fetches, matrix moves and asynchronous
 * copies. Such an instruction keeps no pattern of its addresses. */
#pragma once

#include "simt/memory/addresses.h"
#include "simt/memory/lane_access.h"

typedef struct {
    StateSpace space;
    int slice;
    uint32_t lanes; /* those of the slice that take part */
    uint64_t addresses[VREG_LANES];
    uint8_t *bytes[VREG_LANES]; /* where each address lies in the host's memory */
} LaneAddresses;

/* Whether all lanes can use a region with no claim against other host threads, and with no copy of
 * a page for a snapshot. It is then enough to check the two ends of their access. */
INLINE bool gather_scatter_is_free(const Warp *warp, const MemoryRegion *region, bool stores) {
    return region->space == SPACE_SHARED ||
           (!stores && !region->stride &&
            (!warp->grid->owner || !region->allocation || !region->allocation->owners));
}

/* Makes each address of the slice its lane's value of an operand, plus an offset. */
void gather_scatter_read_operand(const Warp *warp, VregPair operand, uint64_t offset,
                                 LaneAddresses *where);

/* Does what lane_access_add does, for all the lanes at once, and fills their `bytes`. A lane that
 * takes no part gets the bytes of a lane that does, so that a load needs no mask. At least one lane
 * must take part. Returns false after a fault. */
bool gather_scatter_locate(Warp *warp, Access *access, LaneAddresses *where);
