#include "simt/memory/lane_access.h"

#include "simt/memory/addresses.h"

#include <assert.h>

Access *lane_access_begin(Accesses *accesses, int bytes, bool stores) {
    assert(accesses->count < MAX_ACCESSES);
    Access *access = &accesses->items[accesses->count++];
    /* The addresses are many, and lane_access_end fills in those that no lane has set. */
    memset(access, 0, offsetof(Access, address));
    access->bytes = bytes;
    access->loads = !stores;
    access->stores = stores;
    access->lowest = UINT64_MAX;
    return access;
}

uint8_t *lane_access_add(Warp *warp, Access *access, int lane, StateSpace space, uint64_t address,
                         int bytes) {
    ResolvedAddress target = address_resolve(warp, space, address);
    if (!address_check(warp, lane, target, bytes, access->bytes, access->stores))
        return NULL;
    if (access->lanes && target.region.space != access->space) {
        warp_fault(warp, FAULT_ADDRESS, lane, "its address is in another memory than lane %d's",
                   lowest_bit(access->lanes));
        return NULL;
    }
    if (access->stores && target.region.allocation)
        memory_will_write(warp->grid->memory, target.region.allocation, target.address);
    access_add_lane(access, lane, target);
    return region_bytes(&target.region, target.address, lane);
}

void lane_access_end(Warp *warp, Accesses *accesses) {
    Access *access = &accesses->items[accesses->count - 1];
    if (!access->lanes) {
        accesses->count--;
        return;
    }
    access_fill_inactive_lanes(access, warp->grid->slices);
    access_notify(warp, access);
}

const uint8_t *lane_access_peek(const Warp *warp, int lane, uint64_t address, int bytes) {
    ResolvedAddress target = address_resolve(warp, SPACE_GENERIC, address);
    return address_check(warp, lane, target, bytes, 1, false)
               ? region_bytes(&target.region, target.address, lane)
               : NULL;
}

Span lane_access_peek_text(const Warp *warp, int lane, uint64_t address, int most) {
    Span text = {.at = ""};
    for (; text.length < most; text.length++) {
        const char *next = (const char *)lane_access_peek(warp, lane, address + text.length, 1);
        if (!next || !*next)
            break;
        text.at = text.length ? text.at : next;
    }
    return text;
}
