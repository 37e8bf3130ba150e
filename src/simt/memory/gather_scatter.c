#include "simt/memory/gather_scatter.h"

static bool locate_each_lane(Warp *warp, Access *access, LaneAddresses *where) {
    EACH_BIT (lane, where->lanes) {
        where->bytes[lane] = lane_access_add(warp, access, where->slice * VREG_LANES + lane,
                                             where->space, where->addresses[lane], access->bytes);
        if (!where->bytes[lane])
            return false;
    }
    EACH_BIT (lane, (uint32_t)~where->lanes)
        where->bytes[lane] = where->bytes[lowest_bit(where->lanes)];
    return true;
}

/* Nearly always the lanes use one region. */
VECTORIZED static bool locate_lanes(Warp *warp, Access *access, LaneAddresses *where) {
    uint64_t *addresses = where->addresses, first = addresses[lowest_bit(where->lanes)], bits = 0;
    if (where->lanes != UINT32_MAX)
        for (int lane = 0; lane < VREG_LANES; lane++)
            addresses[lane] ^=
                (addresses[lane] ^ first) & -(uint64_t)((LANE_BIT[lane] & where->lanes) == 0);
    /* Distances of 32 bits are compared twice as fast, and `bits` shows if one is longer. */
    int32_t below = 0, above = 0;
    for (int lane = 0; lane < VREG_LANES; lane++) {
        uint64_t distance = addresses[lane] - first;
        below = MIN(below, (int32_t)distance);
        above = MAX(above, (int32_t)distance);
        bits |= distance - INT32_MIN;
    }
    ResolvedAddress target = address_resolve(warp, where->space, first);
    uint64_t lowest = target.address + below, highest = target.address + above;
    if (access->lanes || bits > UINT32_MAX || ((bits | target.address) & (access->bytes - 1)) ||
        !region_holds(&target.region, lowest, (int64_t)(highest - lowest) + access->bytes) ||
        !gather_scatter_is_free(warp, &target.region, access->stores))
        return locate_each_lane(warp, access, where);
    access->space = target.region.space;
    access->lanes = (Bitmask)where->lanes << where->slice * VREG_LANES;
    access->lowest = lowest;
    access->highest = highest;
    uint64_t *recorded = access->address + (ptrdiff_t)where->slice * VREG_LANES;
    INDEPENDENT_LANES for (int lane = 0; lane < VREG_LANES; lane++) {
        recorded[lane] = target.address + (addresses[lane] - first);
        where->bytes[lane] = region_bytes(&target.region, recorded[lane], 0);
    }
    return true;
}

VECTORIZED static void read_addresses(const RegisterFiles *files, VregPair operand, uint64_t offset,
                                      uint64_t *restrict addresses) {
    const uint32_t *lows = vreg_at(files, operand.low)->lane,
                   *highs = vreg_at(files, operand.high)->lane;
    for (int lane = 0; lane < VREG_LANES; lane++)
        addresses[lane] = (lows[lane] | (uint64_t)highs[lane] << 32) + offset;
}

void gather_scatter_read_operand(const Warp *warp, VregPair operand, uint64_t offset,
                                 LaneAddresses *where) {
    read_addresses(&warp->files[where->slice], operand, offset, where->addresses);
}

bool gather_scatter_locate(Warp *warp, Access *access, LaneAddresses *where) {
    return locate_lanes(warp, access, where);
}
