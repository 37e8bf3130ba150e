/* Allocations are found through a treap: a search tree by address, which is also a heap by a hash
 * of the address, and so stays shallow in whatever order they come and go. */
#include "gpu/memory.h"

#include "gpu/cache.h"
#include "host/mappings.h"

#include <assert.h>
#include <stdlib.h>

/* From this size on, the host is not asked to promise room for all of an allocation's bytes. */
enum { LEAST_POOL_BYTES = 64 << 20 };

static size_t block_bytes(const Allocation *allocation) {
    return sizeof *allocation + allocation_page_count(allocation) * (sizeof(PageState) + 1) +
           (allocation->is_mapped ? 0 : allocation->size + 2 * CACHE_LINE);
}

/* One block holds the allocation, the state of its pages, and its bytes. */
static Allocation *allocation_new(Allocation wanted) {
    size_t size = block_bytes(&wanted);
    Allocation *allocation =
        size < LEAST_POOL_BYTES ? calloc(1, size) : mapping_of_zeros(NULL, size);
    if (!allocation)
        return NULL;
    *allocation = wanted;
    allocation->pages = (PageState *)(allocation + 1);
    allocation->dirty = (bool *)(allocation->pages + allocation_page_count(allocation));
    uint8_t *rest = (uint8_t *)(allocation->dirty + allocation_page_count(allocation));
    if (!allocation->is_mapped)
        allocation->bytes = rest + -(uintptr_t)rest % CACHE_LINE;
    return allocation;
}

static void allocation_delete(Allocation *allocation) {
    free(allocation->written);
    if (block_bytes(allocation) < LEAST_POOL_BYTES)
        free(allocation);
    else
        mapping_free(allocation, block_bytes(allocation));
}

static bool make_room(Memory *memory) {
    if (memory->count < memory->room)
        return true;
    int room = 2 * memory->room + 8;
    Allocation **larger = realloc(memory->allocations, room * sizeof *larger);
    if (larger) {
        memory->allocations = larger;
        memory->room = room;
    }
    return larger;
}

static uint64_t priority(const Allocation *allocation) {
    return hash_mix(0, hash_mix(0, allocation->address));
}

/* Joins two trees, of which `low` has all the lower addresses. */
static Allocation *join(Allocation *low, Allocation *high) {
    if (!low || !high)
        return low ? low : high;
    if (priority(low) > priority(high)) {
        low->higher = join(low->higher, high);
        return low;
    }
    high->lower = join(low, high->lower);
    return high;
}

/* Parts a tree into the allocations that start below the address, and the rest. */
static void split(Allocation *tree, uint64_t address, Allocation **low, Allocation **high) {
    *low = *high = NULL;
    if (tree && tree->address < address)
        split((*low = tree)->higher, address, &tree->higher, high);
    else if (tree)
        split((*high = tree)->lower, address, low, &tree->lower);
}

typedef struct {
    Allocation *below; /* the last that starts at or below an address */
    Allocation *above;
} Neighbours;

INLINE Neighbours neighbours_of(const Memory *memory, uint64_t address) {
    Neighbours found = {0};
    for (Allocation *at = memory->by_address; at;) {
        *(at->address <= address ? &found.below : &found.above) = at;
        at = at->address <= address ? at->higher : at->lower;
    }
    return found;
}

static Allocation *insert(Memory *memory, Allocation wanted) {
    assert(wanted.size > 0);
    wanted.index = memory->count;
    Allocation *allocation = make_room(memory) ? allocation_new(wanted) : NULL, *low, *high;
    if (!allocation)
        return NULL;
    split(memory->by_address, wanted.address, &low, &high);
    memory->by_address = join(join(low, allocation), high);
    return memory->allocations[memory->count++] = allocation;
}

static uint64_t end_with_gap(uint64_t address, int64_t size) {
    return (uint64_t)round_up((int64_t)address + size, ALLOCATION_UNIT) + ALLOCATION_UNIT;
}

/* The first allocation, or the windows of the other memories, with a byte from the address on. Its
 * size is 0 if there is none. */
static AddressRange next_taken(const Memory *memory, uint64_t address) {
    const AddressRange windows = {.address = (uint64_t)WINDOW_SHARED << 32,
                                  .size = (uint64_t)(WINDOW_COUNT - WINDOW_SHARED) << 32};
    Neighbours near = neighbours_of(memory, address);
    const Allocation *next = allocation_holds(near.below, address) ? near.below : near.above;
    if (address < windows.address + windows.size && (!next || next->address > windows.address))
        return windows;
    return next ? allocation_range(next) : (AddressRange){0};
}

bool memory_is_vacant(const Memory *memory, uint64_t address, int64_t size) {
    AddressRange taken = next_taken(memory, address);
    return address >= GLOBAL_BASE && address < GLOBAL_END &&
           size <= (int64_t)(GLOBAL_END - address) &&
           (!taken.size || taken.address >= address + size);
}

/* How far a range must move up to pass something that it overlaps, or 0 if it overlaps nothing.
 * Addresses that are a multiple of `period` apart count as the same. */
static int64_t distance_to_clear(const Memory *memory, AddressRange range, int64_t period) {
    for (int64_t at = (int64_t)range.address % period - period;; at += period) {
        AddressRange taken = next_taken(memory, MAX(at, 0));
        int64_t room = (int64_t)(taken.address - range.size) - at;
        if (!taken.size)
            return 0;
        if (room < 0)
            return (int64_t)end_with_gap(taken.address, (int64_t)taken.size) - at;
        at += room / period * period;
    }
}

static uint64_t first_clear(const Memory *memory, AddressRange range, int64_t period) {
    uint64_t end = range.address + period;
    for (int64_t step = 0;
         range.address < end && (step = distance_to_clear(memory, range, period));)
        range.address += step;
    return range.address < end ? range.address : 0;
}

uint64_t memory_find_room(const Memory *memory, uint64_t from, int64_t size) {
    AddressRange range = {.address = MAX(from, GLOBAL_BASE), .size = end_with_gap(0, size)};
    uint64_t address = first_clear(memory, range, CACHE_TAG_PERIOD);
    return address ? address : first_clear(memory, range, GLOBAL_END);
}

Allocation *memory_allocate(Memory *memory, int64_t size) {
    uint64_t address = memory_find_room(memory, memory->next_address, size);
    Allocation *allocation =
        address ? insert(memory, (Allocation){.address = address, .size = size, .type = U8}) : NULL;
    if (allocation)
        memory->next_address = end_with_gap(address, size);
    return allocation;
}

Allocation *memory_map(Memory *memory, uint64_t address, int64_t size, void *bytes) {
    assert(memory_is_vacant(memory, address, size));
    return insert(
        memory,
        (Allocation){
            .address = address, .size = size, .bytes = bytes, .type = U8, .is_mapped = bytes});
}

void memory_release(Memory *memory, Allocation *allocation) {
    assert(memory->snapshots == 0 && memory->allocations[allocation->index] == allocation);
    memory->freed[memory->freed_count++ % COUNT(memory->freed)] = allocation_range(allocation);
    Allocation **link = &memory->by_address, *last = memory->allocations[--memory->count];
    while (*link != allocation)
        link = allocation->address < (*link)->address ? &(*link)->lower : &(*link)->higher;
    *link = join(allocation->lower, allocation->higher);
    memory->allocations[last->index = allocation->index] = last;
    memory_forget_pages(memory, allocation);
    allocation_delete(allocation);
}

void memory_free(Memory *memory) {
    while (memory->count > 0)
        memory_release(memory, memory->allocations[memory->count - 1]);
    free(memory->allocations);
    *memory = (Memory){0};
}

Allocation *memory_nearest(const Memory *memory, uint64_t address) {
    Neighbours near = neighbours_of(memory, address);
    Allocation *below = near.below, *above = near.above;
    if (!below || !above)
        return below ? below : above;
    uint64_t last = below->address + below->size - 1;
    return address <= last || address - last <= above->address - address ? below : above;
}

Allocation *memory_above(const Memory *memory, uint64_t address) {
    return neighbours_of(memory, address).above;
}

AddressRange memory_bounds(const Memory *memory) {
    const Allocation *first = memory_above(memory, 0),
                     *last = neighbours_of(memory, UINT64_MAX).below;
    return first && last ? (AddressRange){.address = first->address,
                                          .size = last->address + last->size - first->address}
                         : (AddressRange){0};
}

uint8_t *memory_writable(Memory *memory, Allocation *allocation, int64_t offset, int64_t size) {
    assert(offset >= 0 && size <= allocation->size - offset);
    for (int64_t at = offset; at < offset + size;
         at += SNAPSHOT_PAGE_BYTES - at % SNAPSHOT_PAGE_BYTES)
        memory_will_write(memory, allocation, allocation->address + at);
    return allocation->bytes + offset;
}
