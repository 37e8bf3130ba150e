/* Global memory: allocations at 64-bit addresses, and snapshots that keep it as it was at some
 * time. */
#pragma once

#include "isa/types.h"

/* Small addresses are left unused, so that a null pointer or a shared address faults. */
enum { GLOBAL_BASE = 32 << 20, ALLOCATION_UNIT = 4096, SNAPSHOT_PAGE_BYTES = 64 << 10 };

#define GLOBAL_END (UINT64_C(1) << 56)

typedef struct {
    uint64_t address, size;
} AddressRange;

typedef struct Allocation Allocation;

/* What some snapshots saw in a page; see memory_snapshot.c. */
typedef struct {
    int snapshots;
    bool is_initial; /* the page had never been written, so it needs no copy */
    bool is_lost;    /* there was no room for its bytes */
    uint8_t *bytes;  /* null for as long as the live page has them */
} PageVersion;

typedef struct PageState PageState;
struct PageState {
    Allocation *allocation;  /* null until the page is first written */
    PageState *next, **link; /* in Memory.changed; `link` is null if the page is not there */
    PageVersion *live;       /* the version that the page holds now, or null if it is dirty */
    PageVersion first;       /* for the snapshots from before it joined the list */
    uint64_t hash;           /* of its bytes when memory_hash last saw them, or 0 */
    bool is_hashed;          /* it has not been written since */
};

/* Restores an allocation's first contents from offset `from` up to `to`, where it is now zeros. */
typedef void Refill(const Allocation *allocation, int64_t from, int64_t to);

struct Allocation {
    uint64_t address;
    int64_t size;
    uint8_t *bytes;
    Span name; /* with `type`, for messages */
    Type type;
    bool is_constant, is_heap;
    bool is_mapped;   /* its bytes are the host's own */
    uint64_t texture; /* the texture that the allocation's address stands for as a handle, or 0 */
    /* An owner that fills the bytes before any snapshot can say how. Then no snapshot copies them.
     */
    Refill *refill;
    const void *context; /* for `refill` */
    bool *dirty;         /* for each page: whether it was written since the last snapshot or hash */
    PageState *pages;
    /* An allocation that starts unwritten has a bit for each byte; see written.h. */
    uint8_t *written;
    int64_t written_count;
    struct WordOwners *owners; /* while threads may write it side by side; see ownership.h */
    int index; /* in Memory.allocations, by which other layers keep their own state for it */
    Allocation *lower, *higher; /* its children in Memory.by_address */
};

typedef struct {
    Allocation **allocations; /* in no order */
    int count, room;
    Allocation *by_address; /* the root of a search tree */
    uint64_t next_address;
    AddressRange freed[64]; /* the allocations that were freed last, as a ring, for messages */
    uint64_t freed_count;
    int snapshots;
    PageState *changed; /* the pages written since there was no snapshot, the newest first */
    size_t changed_count;
    size_t saved_bytes; /* that only snapshots hold */
    size_t saved_limit; /* past which snapshots lose their pages instead; 0 for none */
} Memory;

/* The allocation is zeroed, and followed by a gap that catches an index that runs a little too far.
 * An address is never given out twice. Null if the host has no room. */
Allocation *memory_allocate(Memory *memory, int64_t size);
/* The first address from `from` on that has room for the bytes and the gap after them. If it can,
 * it keeps clear of the addresses that a cache takes for those of other data. */
uint64_t memory_find_room(const Memory *memory, uint64_t from, int64_t size);
/* An allocation at an address of the caller's choice, where the memory must be vacant. Its `bytes`
 * stay the caller's, as managed and pinned memory does; with null, the allocation gets zeroed bytes
 * of its own.
 */
Allocation *memory_map(Memory *memory, uint64_t address, int64_t size, void *bytes);
bool memory_is_vacant(const Memory *memory, uint64_t address, int64_t size);
/* Frees an allocation. No snapshot may exist. */
void memory_release(Memory *memory, Allocation *allocation);
void memory_free(Memory *memory);
/* The allocation that holds the address or lies closest to it; null if there is none at all. */
Allocation *memory_nearest(const Memory *memory, uint64_t address);
/* The allocation that starts next above the address, or null. */
Allocation *memory_above(const Memory *memory, uint64_t address);
/* From the first byte of any allocation to the last. */
AddressRange memory_bounds(const Memory *memory);

INLINE AddressRange allocation_range(const Allocation *allocation) {
    return (AddressRange){.address = allocation->address, .size = (uint64_t)allocation->size};
}
INLINE int64_t allocation_page_count(const Allocation *allocation) {
    return divide_up(allocation->size, SNAPSHOT_PAGE_BYTES);
}
INLINE int64_t allocation_page_bytes(const Allocation *allocation, int64_t number) {
    return MIN(SNAPSHOT_PAGE_BYTES, allocation->size - number * SNAPSHOT_PAGE_BYTES);
}
/* Whether the page may hold anything but zeros. */
INLINE bool allocation_page_is_used(const Allocation *allocation, int64_t number) {
    return allocation->refill || allocation->pages[number].allocation;
}

INLINE bool allocation_holds(const Allocation *allocation, uint64_t address) {
    return allocation && address - allocation->address < (uint64_t)allocation->size;
}

void memory_save_page(Memory *memory, Allocation *allocation, int64_t number) __attribute__((cold));
/* For memory_release: takes the allocation's pages out of Memory.changed. */
void memory_forget_pages(Memory *memory, Allocation *allocation);

/* Whoever writes a byte calls this first. */
INLINE void memory_will_write(Memory *memory, Allocation *allocation, uint64_t address) {
    int64_t page = (int64_t)((address - allocation->address) / SNAPSHOT_PAGE_BYTES);
    if (!allocation->dirty[page])
        memory_save_page(memory, allocation, page);
}
/* As memory_will_write for a range of bytes, which it returns. */
uint8_t *memory_writable(Memory *memory, Allocation *allocation, int64_t offset, int64_t size);

typedef struct MemorySnapshot MemorySnapshot;

/* Takes a snapshot, which copies no data yet. Null if the host has no room. A page that nobody has
 * announced a write to counts as zeros, so whoever maps bytes that others write announces them all
 * before each snapshot. */
MemorySnapshot *memory_snapshot(Memory *memory);
/* Makes the memory what the snapshot saw. Other snapshots stay valid, later ones too. Returns false
 * and changes nothing if there was no room for a page that the snapshot needed. */
bool memory_restore(Memory *memory, const MemorySnapshot *snapshot);
/* The bytes of the table of pages in a snapshot that is taken now. */
size_t memory_snapshot_bytes(const Memory *memory);
void memory_snapshot_free(Memory *memory, MemorySnapshot *snapshot);
