/* Forks of global memory, by copy on write.
 *
 * Going back in time, or trying a launch without keeping its results, needs memory as it was. That
 * may be gigabytes, of which a kernel changes few pages at a time.
 *
 * The live bytes of an allocation stay in one piece, where the engines reach them with no page
 * table. A fork is a list with a `Page` for each 64 KiB, and at first a Page has no bytes: it means
 * "the same as the live ones". Only when a live page is about to be written are its old bytes
 * copied into its Page, once for all the forks that share it. A page that was never written needs
 * not even that, since its owner can fill it again.
 *
 * Say that pages 0 and 1 are written, fork A is taken, page 1 is written again, and fork B is
 * taken. A and B share the Page for 0, which has no bytes. A's Page for 1 has the one copy that was
 * made. Restoring A touches only page 1, and first copies it out for B. */
#include "gpu/memory.h"

#include <assert.h>
#include <stdlib.h>

struct Page {
    int forks;
    bool is_lost; /* there was no room for its bytes */
    uint8_t *bytes;
};

typedef struct {
    Allocation *allocation;
    int64_t number;
    Page *page;
} ForkEntry;

struct Fork {
    size_t count;
    ForkEntry entries[];
};

static int64_t page_bytes(const Allocation *allocation, int64_t number) {
    return MIN(FORK_PAGE_BYTES, allocation->size - number * FORK_PAGE_BYTES);
}

void memory_save_page(Memory *memory, Allocation *allocation, int64_t number) {
    Page *page = allocation->pages[number];
    if (page && !page->bytes && !page->is_lost) {
        int64_t size = page_bytes(allocation, number);
        if (!memory->saved_limit || memory->saved_bytes + size <= memory->saved_limit)
            page->bytes = malloc(size);
        page->is_lost = !page->bytes;
        if (page->bytes) {
            memcpy(page->bytes, allocation->bytes + number * FORK_PAGE_BYTES, size);
            memory->saved_bytes += size;
        }
    }
    allocation->pages[number] = NULL;
    allocation->dirty[number] = true;
}

static bool add_entry(Fork *fork, Allocation *allocation, int64_t number) {
    Page **page = &allocation->pages[number];
    if (allocation->dirty[number] && !(*page = calloc(1, sizeof **page)))
        return false;
    allocation->dirty[number] = false;
    if (*page)
        (*page)->forks++;
    fork->entries[fork->count++] = (ForkEntry){allocation, number, *page};
    return true;
}

size_t fork_bytes(const Memory *memory) {
    size_t pages = 0;
    for (int i = 0; i < memory->count; i++)
        pages += divide_up(memory->allocations[i]->size, FORK_PAGE_BYTES);
    return sizeof(Fork) + pages * sizeof(ForkEntry);
}

Fork *memory_fork(Memory *memory) {
    Fork *fork = calloc(1, fork_bytes(memory));
    if (!fork)
        return NULL;
    memory->forks++;
    for (int i = 0; i < memory->count; i++) {
        for (int64_t number = 0; page_bytes(memory->allocations[i], number) > 0; number++) {
            if (add_entry(fork, memory->allocations[i], number))
                continue;
            fork_free(memory, fork);
            return NULL;
        }
    }
    return fork;
}

static bool is_live(const ForkEntry *entry) {
    return !entry->allocation->dirty[entry->number] &&
           entry->allocation->pages[entry->number] == entry->page;
}

static void restore_page(Memory *memory, const ForkEntry *entry) {
    Allocation *allocation = entry->allocation;
    int64_t from = entry->number * FORK_PAGE_BYTES, size = page_bytes(allocation, entry->number);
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

bool memory_restore(Memory *memory, const Fork *fork) {
    for (size_t i = 0; i < fork->count; i++)
        if (fork->entries[i].page && fork->entries[i].page->is_lost)
            return false;
    for (size_t i = 0; i < fork->count; i++)
        if (!is_live(&fork->entries[i]))
            restore_page(memory, &fork->entries[i]);
    return true;
}

void fork_free(Memory *memory, Fork *fork) {
    if (!fork)
        return;
    for (const ForkEntry *entry = fork->entries; entry < fork->entries + fork->count; entry++) {
        if (!entry->page || --entry->page->forks > 0)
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
    memory->forks--;
    free(fork);
}
