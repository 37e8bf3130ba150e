#include "simt/memory/reach.h"

#include "simt/memory/addresses.h"

#include <assert.h>

Access *begin_access(Accesses *accesses, int bytes, bool stores) {
    assert(accesses->count < MAX_ACCESSES);
    Access *access = &accesses->items[accesses->count++];
    *access = (Access){.bytes = bytes, .loads = !stores, .stores = stores, .lowest = UINT64_MAX};
    return access;
}

uint8_t *reach(Warp *warp, Access *access, int lane, Space space, uint64_t address, int bytes) {
    Target target = locate_address(warp, space, address);
    if (!check_target(warp, lane, target, bytes, access->bytes, access->stores))
        return NULL;
    if (access->lanes && target.region.space != access->space) {
        stop_at_fault(warp, FAULT_ADDRESS, lane, "its address is in another memory than lane %d's",
                      lowest_bit(access->lanes));
        return NULL;
    }
    if (access->stores && target.region.allocation)
        memory_will_write(warp->grid->memory, target.region.allocation, target.address);
    access->space = target.region.space;
    access->lanes |= bit(lane);
    access->address[lane] = target.address;
    access->lowest = MIN(access->lowest, target.address);
    access->highest = MAX(access->highest, target.address);
    return region_bytes(&target.region, target.address, lane);
}

void overwrite(Warp *warp, uint8_t *to, const void *from, size_t bytes) {
    warp->grid->state.changes += memcmp(to, from, bytes) != 0;
    memcpy(to, from, bytes);
}

void end_access(Warp *warp, Accesses *accesses) {
    Access *access = &accesses->items[accesses->count - 1];
    if (!access->lanes) {
        accesses->count--;
        return;
    }
    fill_idle_lanes(access);
    tell_of_access(warp, access);
}

const uint8_t *peek(const Warp *warp, int lane, uint64_t address, int bytes) {
    Target target = locate_address(warp, SPACE_GENERIC, address);
    return check_target(warp, lane, target, bytes, 1, false)
               ? region_bytes(&target.region, target.address, lane)
               : NULL;
}

Span peek_text(const Warp *warp, int lane, uint64_t address, int most) {
    Span text = {.at = ""};
    for (; text.length < most; text.length++) {
        const char *next = (const char *)peek(warp, lane, address + text.length, 1);
        if (!next || !*next)
            break;
        text.at = text.length ? text.at : next;
    }
    return text;
}
