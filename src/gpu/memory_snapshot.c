/* Snapshots of global memory, by copy on write.
 *
 * Going back in time, or trying a launch without keeping its results, needs memory as it was. That
 * may be gigabytes, of which a kernel changes few pages at a time.
 *
 * The live bytes of an allocation stay in one piece, where the engines reach them with no page
 * table. A snapshot is a list with a SnapshotPage for each 64 KiB. At first a SnapshotPage has no
 * bytes, which means that the live page is unchanged. Only when a live page is about to be written
 * are its old bytes copied, once for all the snapshots that share them. A page that was never
 * written needs no copy at all, since its owner can fill it again.
 *
 * Say that pages 0 and 1 are written, snapshot A is taken, page 1 is written again, and snapshot B
 * is taken. A and B share the SnapshotPage for page 0, which has no bytes. A's SnapshotPage for
 * page 1 has the one copy that was made. Restoring A touches only page 1, and first copies it out
 * for B. */
#include "gpu/memory.h"

#include <assert.h>
#include <stdlib.h>

struct SnapshotPage {
    int snapshots;
    bool is_lost; /* there was no room for its bytes */
    uint8_t *bytes;
};

typedef struct {
    Allocation *allocation;
    int64_t number;
    SnapshotPage *page;
} SnapshotEntry;

struct MemorySnapshot {
    size_t count;
    SnapshotEntry entries[];
};

static int64_t page_bytes(const Allocation *allocation, int64_t number) {
    return MIN(SNAPSHOT_PAGE_BYTES, allocation->size - number * SNAPSHOT_PAGE_BYTES);
}

void memory_save_page(Memory *memory, Allocation *allocation, int64_t number) {
    SnapshotPage *page = allocation->pages[number];
    if (page && !page->bytes && !page->is_lost) {
        int64_t size = page_bytes(allocation, number);
        if (!memory->saved_limit || memory->saved_bytes + size <= memory->saved_limit)
            page->bytes = malloc(size);
        page->is_lost = !page->bytes;
        if (page->bytes) {
            memcpy(page->bytes, allocation->bytes + number * SNAPSHOT_PAGE_BYTES, size);
            memory->saved_bytes += size;
        }
    }
    allocation->pages[number] = NULL;
    allocation->dirty[number] = true;
}

static bool add_entry(MemorySnapshot *snapshot, Allocation *allocation, int64_t number) {
    SnapshotPage **page = &allocation->pages[number];
    if (allocation->dirty[number] && !(*page = calloc(1, sizeof **page)))
        return false;
    allocation->dirty[number] = false;
    if (*page)
        (*page)->snapshots++;
    snapshot->entries[snapshot->count++] =
        (SnapshotEntry){.allocation = allocation, .number = number, .page = *page};
    return true;
}

size_t memory_snapshot_bytes(const Memory *memory) {
    size_t pages = 0;
    for (int i = 0; i < memory->count; i++)
        pages += divide_up(memory->allocations[i]->size, SNAPSHOT_PAGE_BYTES);
    return sizeof(MemorySnapshot) + pages * sizeof(SnapshotEntry);
}

MemorySnapshot *memory_snapshot(Memory *memory) {
    MemorySnapshot *snapshot = calloc(1, memory_snapshot_bytes(memory));
    if (!snapshot)
        return NULL;
    memory->snapshots++;
    for (int i = 0; i < memory->count; i++) {
        for (int64_t number = 0; page_bytes(memory->allocations[i], number) > 0; number++) {
            if (add_entry(snapshot, memory->allocations[i], number))
                continue;
            memory_snapshot_free(memory, snapshot);
            return NULL;
        }
    }
    return snapshot;
}

static bool is_live(const SnapshotEntry *entry) {
    return !entry->allocation->dirty[entry->number] &&
           entry->allocation->pages[entry->number] == entry->page;
}

static void restore_page(Memory *memory, const SnapshotEntry *entry) {
    Allocation *allocation = entry->allocation;
    int64_t from = entry->number * SNAPSHOT_PAGE_BYTES,
            size = page_bytes(allocation, entry->number);
    memory_save_page(memory, allocation, entry->number);
    if (entry->page) {
        assert(entry->page->bytes);
        memcpy(allocation->bytes + from, entry->page->bytes, size);
    } else {
        memset(allocation->bytes + from, 0, size);
        if (allocation->refill)
            allocation->refill(allocation, from, from + size);
    }
    allocation->pages[entry->number] = entry->page;
    allocation->dirty[entry->number] = false;
}

bool memory_restore(Memory *memory, const MemorySnapshot *snapshot) {
    for (size_t i = 0; i < snapshot->count; i++)
        if (snapshot->entries[i].page && snapshot->entries[i].page->is_lost)
            return false;
    for (size_t i = 0; i < snapshot->count; i++)
        if (!is_live(&snapshot->entries[i]))
            restore_page(memory, &snapshot->entries[i]);
    return true;
}

void memory_snapshot_free(Memory *memory, MemorySnapshot *snapshot) {
    if (!snapshot)
        return;
    for (const SnapshotEntry *entry = snapshot->entries;
         entry < snapshot->entries + snapshot->count; entry++) {
        if (!entry->page || --entry->page->snapshots > 0)
            continue;
        if (is_live(entry)) {
            entry->allocation->pages[entry->number] = NULL;
            entry->allocation->dirty[entry->number] = true;
        }
        if (entry->page->bytes)
            memory->saved_bytes -= page_bytes(entry->allocation, entry->number);
        free(entry->page->bytes);
        free(entry->page);
    }
    memory->snapshots--;
    free(snapshot);
}
