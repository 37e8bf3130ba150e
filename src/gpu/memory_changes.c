#include "gpu/memory_changes.h"

#include "base/bytes.h"
#include "gpu/written.h"
#include "isa/symbols.h"

enum { PAGE_MARK_BYTES = SNAPSHOT_PAGE_BYTES / 8 };

static int64_t watched_pages(const Allocation *allocation) {
    return allocation->name.at == WORKSPACE_NAME ? 0 : allocation_page_count(allocation);
}

static uint8_t *page_start(const Allocation *allocation, int64_t number) {
    return allocation->bytes + number * SNAPSHOT_PAGE_BYTES;
}

static bool needs_hash(const PageState *page) {
    return page->allocation && !page->is_hashed;
}

/* A page that is not dirty announces its next write. */
static void set_hash(Allocation *allocation, int64_t number, uint64_t hash) {
    allocation->pages[number].hash = hash;
    allocation->pages[number].is_hashed = true;
    allocation->dirty[number] = false;
}

static uint64_t hash_of_page(Allocation *allocation, int64_t number) {
    if (needs_hash(&allocation->pages[number]))
        set_hash(allocation, number,
                 bytes_hash(1, page_start(allocation, number),
                            allocation_page_bytes(allocation, number)));
    return allocation->pages[number].hash;
}

static int64_t hashed_mark_bytes(const Allocation *allocation, int64_t number) {
    return written_has_gaps(allocation) && allocation->pages[number].allocation
               ? divide_up(allocation_page_bytes(allocation, number), 8)
               : 0;
}

static bool can_hash_within(const Memory *memory, int64_t bytes) {
    for (int i = 0; i < memory->count && bytes >= 0; i++) {
        const Allocation *allocation = memory->allocations[i];
        for (int64_t number = 0; number < watched_pages(allocation) && bytes >= 0; number++)
            bytes -=
                (int64_t)sizeof(PageState) + hashed_mark_bytes(allocation, number) +
                (needs_hash(&allocation->pages[number]) ? allocation_page_bytes(allocation, number)
                                                        : 0);
    }
    return bytes >= 0;
}

static uint64_t hash_of_allocation(Allocation *allocation) {
    uint64_t hash =
        hash_mix(hash_mix(allocation->address, allocation->size),
                 written_has_gaps(allocation) ? allocation->written_count : allocation->size);
    for (int64_t number = 0; number < watched_pages(allocation); number++) {
        hash = hash_mix(hash, hash_of_page(allocation, number));
        if (hashed_mark_bytes(allocation, number))
            hash = bytes_hash(hash, allocation->written + number * PAGE_MARK_BYTES,
                              hashed_mark_bytes(allocation, number));
    }
    return hash;
}

/* The allocations lie in no order, so their hashes are added up. */
uint64_t memory_hash(Memory *memory, int64_t most_bytes) {
    if (!can_hash_within(memory, most_bytes))
        return 0;
    uint64_t sum = 1;
    for (int i = 0; i < memory->count; i++)
        sum += hash_of_allocation(memory->allocations[i]);
    return sum;
}

const int64_t *memory_written_counts(Arena *arena, const Memory *memory) {
    int64_t *counts = NEW(arena, int64_t, memory->count);
    for (int i = 0; i < memory->count; i++)
        counts[i] = memory->allocations[i]->written_count;
    return counts;
}

MemoryChanges memory_changes_find(Arena *arena, Memory *memory, const int64_t *written_counts) {
    MemoryChanges changes = {0};
    for (int i = 0; i < memory->count; i++) {
        Allocation *allocation = memory->allocations[i];
        for (int64_t number = 0; number < watched_pages(allocation); number++) {
            uint64_t old = allocation->pages[number].hash, hash = hash_of_page(allocation, number);
            if (hash != old)
                *APPEND(arena, changes.pages) =
                    (ChangedPage){.address = allocation->address,
                                  .number = number,
                                  .hash = hash,
                                  .bytes = page_start(allocation, number)};
        }
        if (allocation->written_count != written_counts[i])
            *APPEND(arena, changes.marks) =
                (ChangedMarks){.address = allocation->address,
                               .count = allocation->written_count,
                               .bits = written_has_gaps(allocation) ? allocation->written : NULL};
    }
    return changes;
}

static int64_t page_bytes(const Memory *memory, const ChangedPage *page) {
    return allocation_page_bytes(memory_nearest(memory, page->address), page->number);
}

static int64_t mark_bytes(const Memory *memory, const ChangedMarks *marks) {
    return marks->bits ? divide_up(memory_nearest(memory, marks->address)->size, 8) : 0;
}

int64_t memory_changes_bytes(const Memory *memory, const MemoryChanges *changes) {
    int64_t bytes = 0;
    EACH (const ChangedPage, page, changes->pages)
        bytes += page_bytes(memory, page);
    EACH (const ChangedMarks, marks, changes->marks)
        bytes += mark_bytes(memory, marks);
    return bytes;
}

MemoryChanges memory_changes_copy(Arena *arena, const Memory *memory,
                                  const MemoryChanges *changes) {
    MemoryChanges copy = {0};
    EACH (const ChangedPage, page, changes->pages) {
        ChangedPage own = *page;
        own.bytes = arena_copy(arena, page->bytes, page_bytes(memory, page));
        *APPEND(arena, copy.pages) = own;
    }
    EACH (const ChangedMarks, marks, changes->marks) {
        ChangedMarks own = *marks;
        own.bits = marks->bits ? arena_copy(arena, marks->bits, mark_bytes(memory, marks)) : NULL;
        *APPEND(arena, copy.marks) = own;
    }
    return copy;
}

void memory_changes_apply(Memory *memory, const MemoryChanges *changes) {
    EACH (const ChangedPage, page, changes->pages) {
        Allocation *allocation = memory_nearest(memory, page->address);
        int64_t bytes = allocation_page_bytes(allocation, page->number);
        memcpy(memory_writable(memory, allocation, page->number * SNAPSHOT_PAGE_BYTES, bytes),
               page->bytes, bytes);
        set_hash(allocation, page->number, page->hash);
    }
    EACH (const ChangedMarks, marks, changes->marks) {
        Allocation *allocation = memory_nearest(memory, marks->address);
        allocation->written_count = marks->count;
        if (marks->bits)
            memcpy(allocation->written, marks->bits, mark_bytes(memory, marks));
    }
}
