/* Resolves the address operand of an instruction to bytes of the host's memory, and checks its
 * bounds and its alignment. */
#pragma once

#include "gpu/heap.h"
#include "simt/warp.h"

/* The bounds that an address is checked against: an array, an allocation, or all of shared, local
 * or parameter memory. Lane l finds address a at `bytes` + (a - `begin`) + l × `stride`. Only local
 * memory has a stride. */
typedef struct {
    StateSpace space;
    uint64_t begin;
    int64_t size, stride;
    uint8_t *bytes;
    Allocation *allocation; /* null outside global memory */
} MemoryRegion;

/* An address, and the region that it should lie in. The address is not checked yet. */
typedef struct {
    uint64_t address;
    MemoryRegion region;
} ResolvedAddress;

INLINE bool region_holds(const MemoryRegion *region, uint64_t address, int64_t bytes) {
    return region->size >= bytes && address - region->begin <= (uint64_t)(region->size - bytes);
}

INLINE uint8_t *region_bytes(const MemoryRegion *region, uint64_t address, int lane) {
    return region->bytes + (address - region->begin) + lane * region->stride;
}

/* Returns the allocation that holds the address or lies nearest to it. In the device heap, the
 * region is only the part of a malloc block that lies in the address's HEAP_UNIT. */
INLINE MemoryRegion address_global_region(const Warp *warp, uint64_t address) {
    Allocation **last_allocation = &warp->grid->last_allocation[warp->top.pc],
               *found = *last_allocation;
    if (UNLIKELY(!allocation_holds(found, address))) {
        found = memory_nearest(warp->grid->memory, address);
        if (!found)
            return (MemoryRegion){.space = SPACE_GLOBAL};
        if (found->is_heap) {
            uint64_t unit = address - address % HEAP_UNIT;
            int bytes = heap_bytes_at(found, unit);
            return (MemoryRegion){.space = SPACE_GLOBAL,
                                  .begin = unit,
                                  .size = bytes,
                                  .stride = 0,
                                  .bytes = found->bytes + (bytes ? unit - found->address : 0),
                                  .allocation = found};
        }
        *last_allocation = found;
    }
    return (MemoryRegion){.space = SPACE_GLOBAL,
                          .begin = found->address,
                          .size = found->size,
                          .stride = 0,
                          .bytes = found->bytes,
                          .allocation = found};
}

/* Resolves an address in `space`. A generic address picks its state space by its window. */
INLINE ResolvedAddress address_resolve(const Warp *warp, StateSpace space, uint64_t address) {
    const Grid *grid = warp->grid;
    uint64_t window =
        (space == SPACE_GENERIC || space == SPACE_PARAM ? address : space_window(space)) >> 32;
    switch (window) {
    case WINDOW_SHARED:
        return (ResolvedAddress){.address = (uint32_t)address,
                                 .region = {.space = SPACE_SHARED,
                                            .begin = 0,
                                            .size = grid->shared_bytes,
                                            .stride = 0,
                                            .bytes = warp->block->shared,
                                            .allocation = NULL}};
    case WINDOW_LOCAL:
        return (ResolvedAddress){.address = (uint32_t)address,
                                 .region = {.space = SPACE_LOCAL,
                                            .begin = 0,
                                            .size = grid->local_bytes,
                                            .stride = grid->local_bytes,
                                            .bytes = warp->local,
                                            .allocation = NULL}};
    case WINDOW_PARAMETERS:
        return (ResolvedAddress){.address = address,
                                 .region = {.space = SPACE_PARAM,
                                            .begin = window << 32,
                                            .size = (int64_t)grid->parameters.size,
                                            .stride = 0,
                                            .bytes = (uint8_t *)grid->parameters.at,
                                            .allocation = NULL}};
    default:
        return (ResolvedAddress){.address = address,
                                 .region = address_global_region(warp, address)};
    }
}

INLINE int64_t address_element_index(const Instruction *instruction, uint64_t operand) {
    return (int32_t)operand + instruction->offset;
}

/* Resolves a memory instruction's address, which may also be an index into a named array. `operand`
 * is one lane's value of the instruction's first source. */
INLINE ResolvedAddress address_resolve_operand(const Warp *warp, const Instruction *instruction,
                                               uint64_t operand) {
    if (instruction->indexed_symbol < 0)
        return address_resolve(warp, instruction->modifiers.space, operand + instruction->offset);
    const Launch *launch = warp->grid->launch;
    const Symbol *array = &launch->kernel->symbols.list.items[instruction->indexed_symbol];
    uint64_t begin = launch->addresses[instruction->indexed_symbol];
    MemoryRegion region = array->space == SPACE_SHARED
                              ? (MemoryRegion){.space = SPACE_SHARED,
                                               .begin = begin,
                                               .size = symbol_bytes(array),
                                               .stride = 0,
                                               .bytes = warp->block->shared + begin,
                                               .allocation = NULL}
                              : address_global_region(warp, begin);
    return (ResolvedAddress){.address = begin + address_element_index(instruction, operand) *
                                                    type_bytes(array->type),
                             .region = region};
}

INLINE void access_add_lane(Access *access, int lane, ResolvedAddress target) {
    access->space = target.region.space;
    access->lanes |= bit(lane);
    access->address[lane] = target.address;
    access->lowest = MIN(access->lowest, target.address);
    access->highest = MAX(access->highest, target.address);
}

/* Tells the observers of an access. */
INLINE void access_notify(const Warp *warp, const Access *access) {
    const Grid *grid = warp->grid;
    NOTIFY(grid->observers, access,
           &(AccessEvent){.cycle = grid->state.now,
                          .block = warp->block->index,
                          .warp = warp->index,
                          .pc = warp->top.pc,
                          .access = access});
}

/* Ends the run, and says why address_check has refused the address. */
void address_refuse(const Warp *warp, int lane, ResolvedAddress target, int bytes, int alignment,
                    bool stores) __attribute__((cold));

/* Whether a lane may use `bytes` bytes at the address. If it may not, the run ends, mostly with a
 * fault. The alignment is a power of two. */
INLINE bool address_check(const Warp *warp, int lane, ResolvedAddress target, int bytes,
                          int alignment, bool stores) {
    OwnershipWorker *owner = warp->grid->owner;
    if (region_holds(&target.region, target.address, bytes) &&
        !(target.address & (alignment - 1)) && !(stores && target.region.space == SPACE_PARAM) &&
        (!owner || !target.region.allocation ||
         ownership_claim(owner, target.region.allocation, target.address, bytes,
                         stores ? CLAIM_STORE : CLAIM_LOAD)))
        return true;
    address_refuse(warp, lane, target, bytes, alignment, stores);
    return false;
}

/* Gives the lanes that take no part in an access the address of a lane that does. */
void access_fill_inactive_lanes(Access *access, int slices);

/* Checks each lane's address, and fills `access` with the lanes that use the same state space as
 * the first lane. Returns false after a fault. */
bool access_resolve_each_lane(const Warp *warp, const LoweredOp *op, Bitmask lanes, Access *access)
    __attribute__((cold));
