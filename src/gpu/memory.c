#include "gpu/memory.h"

#include <assert.h>
#include <stdlib.h>

static void allocate_bytes(ErrorContext *errors, void *context) {
    Allocation *allocation = context;
    size_t pages = (size_t)divide_up(allocation->size, SNAPSHOT_PAGE_BYTES);
    allocation->dirty = NEW(errors->arena, bool, pages);
    allocation->pages = NEW(errors->arena, SnapshotPage *, pages);
    if (!allocation->bytes)
        allocation->bytes = arena_take_aligned(errors->arena, allocation->size, 1);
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

static void free_allocation(Allocation *allocation) {
    if (allocation)
        arena_free(&allocation->arena);
    free(allocation);
}

/* How many allocations start at or below the address. */
static int count_until(const Memory *memory, uint64_t address) {
    int low = 0, high = memory->count;
    while (low < high) {
        int middle = (low + high) / 2;
        if (memory->allocations[middle]->address <= address)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

static void number_from(Memory *memory, int first) {
    for (int i = first; i < memory->count; i++)
        memory->allocations[i]->index = i;
}

static Allocation *insert(Memory *memory, Allocation wanted) {
    assert(wanted.size > 0);
    Allocation *allocation = make_room(memory) ? malloc(sizeof *allocation) : NULL;
    Error error;
    if (allocation)
        *allocation = wanted;
    if (!allocation || !error_try(&allocation->arena, &error, allocate_bytes, allocation)) {
        free_allocation(allocation);
        return NULL;
    }
    int place = count_until(memory, allocation->address);
    memmove(memory->allocations + place + 1, memory->allocations + place,
            (memory->count++ - place) * sizeof *memory->allocations);
    memory->allocations[place] = allocation;
    number_from(memory, place);
    return allocation;
}

static uint64_t end_with_gap(uint64_t address, int64_t size) {
    return (uint64_t)round_up((int64_t)address + size, ALLOCATION_UNIT) + ALLOCATION_UNIT;
}

/* The last allocation that has a byte in the range, or null. */
static const Allocation *overlap(const Memory *memory, uint64_t address, uint64_t end) {
    int after = count_until(memory, end - 1);
    const Allocation *last = after > 0 ? memory->allocations[after - 1] : NULL;
    return last && last->address + last->size > address ? last : NULL;
}

static bool touches_windows(uint64_t address, uint64_t end) {
    return address < (uint64_t)WINDOW_COUNT << 32 && end > (uint64_t)WINDOW_SHARED << 32;
}

bool memory_is_vacant(const Memory *memory, uint64_t address, int64_t size) {
    return address >= GLOBAL_BASE && address < GLOBAL_END &&
           size <= (int64_t)(GLOBAL_END - address) && !touches_windows(address, address + size) &&
           !overlap(memory, address, address + size);
}

Allocation *memory_allocate(Memory *memory, int64_t size) {
    uint64_t address = MAX(memory->next_address, GLOBAL_BASE);
    for (;;) {
        const Allocation *other = overlap(memory, address, end_with_gap(address, size));
        if (other)
            address = end_with_gap(other->address, other->size);
        else if (touches_windows(address, address + size))
            address = (uint64_t)WINDOW_COUNT << 32;
        else
            break;
    }
    Allocation *allocation =
        insert(memory, (Allocation){.address = address, .size = size, .type = U8});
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
    free(allocation->written);
    size_t latest = memory->freed_count++ % COUNT(memory->freed);
    memory->freed[latest].address = allocation->address;
    memory->freed[latest].size = (uint64_t)allocation->size;
    int after = allocation->index + 1;
    assert(memory->snapshots == 0 && memory->allocations[after - 1] == allocation);
    memmove(memory->allocations + after - 1, memory->allocations + after,
            (memory->count-- - after) * sizeof *memory->allocations);
    number_from(memory, after - 1);
    free_allocation(allocation);
}

void memory_free(Memory *memory) {
    while (memory->count > 0)
        memory_release(memory, memory->allocations[memory->count - 1]);
    free(memory->allocations);
    *memory = (Memory){0};
}

Allocation *memory_nearest(const Memory *memory, uint64_t address) {
    int after = count_until(memory, address);
    Allocation *below = after > 0 ? memory->allocations[after - 1] : NULL,
               *above = after < memory->count ? memory->allocations[after] : NULL;
    if (!below || !above)
        return below ? below : above;
    uint64_t last = below->address + below->size - 1;
    return address <= last || address - last <= above->address - address ? below : above;
}

uint8_t *memory_writable(Memory *memory, Allocation *allocation, int64_t offset, int64_t size) {
    assert(offset >= 0 && size <= allocation->size - offset);
    for (int64_t at = offset; at < offset + size;
         at += SNAPSHOT_PAGE_BYTES - at % SNAPSHOT_PAGE_BYTES)
        memory_will_write(memory, allocation, allocation->address + at);
    return allocation->bytes + offset;
}
