/* Snapshots of global memory, by copy on write.
 *
 * Going back in time, or trying a launch without keeping its results, needs memory as it was. That
 * may be gigabytes, of which a kernel changes few pages at a time.
 *
 * The live bytes of an allocation stay in one piece, where the engines reach them with no page
 * table. For each 64 KiB a snapshot sees a PageVersion. At first a version has no bytes, which
 * means that the live page is unchanged. Only when a live page is about to be written are its old
 * bytes copied, once for all the snapshots that share them. A page that was never written needs no
 * copy at all, since its owner can fill it again.
 *
 * A snapshot lists only the pages that have changed since the time when there was no snapshot. In
 * any page that changes later it sees the page's `first` version. So the first snapshot is empty,
 * however much memory there is.
 *
 * Say that snapshot A is taken, page 1 is written, and snapshot B is taken. A lists nothing, and
 * the first version of page 1 has the one copy that was made. B lists a version of page 1 that has
 * no bytes. Restoring A touches only page 1, and first copies it out for B. */
#include "gpu/memory.h"

#include "base/block_pool.h"

#include <assert.h>
#include <stdlib.h>

struct MemorySnapshot {
    size_t count;
    PageVersion *versions[]; /* of the changed pages, the oldest first */
};

static BlockPool spare_pages = {.block_bytes = SNAPSHOT_PAGE_BYTES};

static int64_t number_of(const PageState *page) {
    return page - page->allocation->pages;
}

static int64_t bytes_of(const PageState *page) {
    return allocation_page_bytes(page->allocation, number_of(page));
}

static void set_live(PageState *page, PageVersion *version) {
    page->live = version;
    page->is_hashed &= version != NULL;
    page->allocation->dirty[number_of(page)] = !version;
}

/* A page's `place` counts from the oldest changed page, so it stays the same as the list grows. */
static PageVersion *version_in(const MemorySnapshot *snapshot, PageState *page, size_t place) {
    return place < snapshot->count ? snapshot->versions[place] : &page->first;
}

static void add_changed(Memory *memory, Allocation *allocation, PageState *page) {
    *page = (PageState){.allocation = allocation,
                        .next = memory->changed,
                        .link = &memory->changed,
                        .live = memory->snapshots ? &page->first : NULL,
                        .first = {.snapshots = memory->snapshots, .is_initial = !page->allocation},
                        .hash = page->hash};
    if (page->next)
        page->next->link = &page->next;
    memory->changed = page;
    memory->changed_count++;
}

static void remove_changed(Memory *memory, PageState *page) {
    *page->link = page->next;
    if (page->next)
        page->next->link = page->link;
    page->link = NULL;
    page->allocation->dirty[number_of(page)] = false;
    memory->changed_count--;
}

void memory_save_page(Memory *memory, Allocation *allocation, int64_t number) {
    PageState *page = &allocation->pages[number];
    if (!page->link)
        add_changed(memory, allocation, page);
    PageVersion *old = page->live;
    if (old && !old->is_initial && !old->bytes && !old->is_lost) {
        int64_t size = bytes_of(page);
        if (!memory->saved_limit || memory->saved_bytes + size <= memory->saved_limit)
            old->bytes = size == SNAPSHOT_PAGE_BYTES ? block_pool_take(&spare_pages) : malloc(size);
        old->is_lost = !old->bytes;
        if (old->bytes) {
            memcpy(old->bytes, allocation->bytes + number * SNAPSHOT_PAGE_BYTES, size);
            memory->saved_bytes += size;
        }
    }
    set_live(page, NULL);
}

void memory_forget_pages(Memory *memory, Allocation *allocation) {
    for (int64_t number = 0; number < allocation_page_count(allocation); number++)
        if (allocation->pages[number].link)
            remove_changed(memory, &allocation->pages[number]);
}

size_t memory_snapshot_bytes(const Memory *memory) {
    return sizeof(MemorySnapshot) + memory->changed_count * sizeof(PageVersion *);
}

static void release_version(Memory *memory, PageState *page, PageVersion *version) {
    if (--version->snapshots > 0)
        return;
    if (page->live == version)
        set_live(page, NULL);
    if (version->bytes)
        memory->saved_bytes -= bytes_of(page);
    if (bytes_of(page) == SNAPSHOT_PAGE_BYTES)
        block_pool_return(&spare_pages, version->bytes);
    else
        free(version->bytes);
    if (version != &page->first)
        free(version);
}

/* Undoes a snapshot that has got only as far as the places after `failed`. */
static void abandon(Memory *memory, MemorySnapshot *snapshot, size_t failed) {
    PageState *page = memory->changed;
    for (size_t place = snapshot->count - 1; place > failed; place--, page = page->next)
        release_version(memory, page, snapshot->versions[place]);
    free(snapshot);
}

MemorySnapshot *memory_snapshot(Memory *memory) {
    while (memory->snapshots == 0 && memory->changed)
        remove_changed(memory, memory->changed);
    MemorySnapshot *snapshot = malloc(memory_snapshot_bytes(memory));
    if (!snapshot)
        return NULL;
    size_t place = snapshot->count = memory->changed_count;
    for (PageState *page = memory->changed; page; page = page->next) {
        PageVersion *version = page->live ? page->live : calloc(1, sizeof *version);
        place--;
        if (!version) {
            abandon(memory, snapshot, place);
            return NULL;
        }
        version->snapshots++;
        set_live(page, snapshot->versions[place] = version);
    }
    memory->snapshots++;
    return snapshot;
}

static void restore_page(Memory *memory, PageState *page, PageVersion *version) {
    Allocation *allocation = page->allocation;
    int64_t from = number_of(page) * SNAPSHOT_PAGE_BYTES, size = bytes_of(page);
    memory_save_page(memory, allocation, number_of(page));
    if (version->is_initial) {
        memset(allocation->bytes + from, 0, size);
        if (allocation->refill)
            allocation->refill(allocation, from, from + size);
    } else {
        assert(version->bytes);
        memcpy(allocation->bytes + from, version->bytes, size);
    }
    set_live(page, version);
}

bool memory_restore(Memory *memory, const MemorySnapshot *snapshot) {
    size_t place = memory->changed_count;
    for (PageState *page = memory->changed; page; page = page->next)
        if (version_in(snapshot, page, --place)->is_lost)
            return false;
    place = memory->changed_count;
    for (PageState *page = memory->changed; page; page = page->next) {
        PageVersion *version = version_in(snapshot, page, --place);
        if (page->live != version)
            restore_page(memory, page, version);
    }
    return true;
}

void memory_snapshot_free(Memory *memory, MemorySnapshot *snapshot) {
    if (!snapshot)
        return;
    size_t place = memory->changed_count;
    for (PageState *page = memory->changed; page; page = page->next)
        release_version(memory, page, version_in(snapshot, page, --place));
    memory->snapshots--;
    free(snapshot);
}
