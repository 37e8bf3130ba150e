/* Blocks that touch no word in common, or only read it, give the same memory in any order. Nobody
 * can tell that beforehand, so threads claim words as they go, and the first refusal ends the
 * attempt.
 *
 * Each word has an owner: nobody, one reader, several readers, or one writer. A thread may read a
 * word that no other has written, and write one that no other has touched. It changes the owner
 * with a compare-and-swap before the access, so no two threads ever race on the data itself.
 *
 * Most reads go to arrays that the kernel never writes. Such arrays have no table of owners, and
 * cost nothing. A store to such an array is refused too, and the next attempt gives it a table. */
#include "gpu/ownership.h"

#include <stdatomic.h>

enum { WORD_BYTES = 4, GROUP_WORDS = 8 };
/* An owner is a byte: 0, a reader's number, SEVERAL, or a writer's number plus WRITER. Reductions
 * write under a number of their own. */
enum { REDUCERS = MAX_OWNERS + 1, SEVERAL, WRITER = 0x80 };
#define EACH_BYTE(value) (UINT64_C(0x0101010101010101) * (value))

/* A page's owners are made at its first access, so that a small launch in a large array is quick.
 */
enum { PAGE_GROUPS = SNAPSHOT_PAGE_BYTES / WORD_BYTES / GROUP_WORDS };
typedef _Atomic uint64_t OwnerGroup;

struct WordOwners {
    atomic_bool *is_page_saved;
    OwnerGroup *_Atomic *pages;
};

WordOwners *ownership_table_new(Arena *arena, const Allocation *allocation) {
    int64_t pages = divide_up(allocation->size, SNAPSHOT_PAGE_BYTES);
    WordOwners *owners = NEW(arena, WordOwners, 1);
    *owners = (WordOwners){.is_page_saved = NEW(arena, atomic_bool, pages),
                           .pages = arena_take(arena, pages, sizeof *owners->pages)};
    return owners;
}

static OwnerGroup *group_at(OwnershipWorker *worker, WordOwners *owners, uint64_t number) {
    OwnerGroup *_Atomic *entry = &owners->pages[number / PAGE_GROUPS];
    OwnerGroup *page = atomic_load_explicit(entry, memory_order_acquire);
    if (UNLIKELY(!page)) {
        OwnerGroup *fresh = arena_take_aligned(worker->arena, PAGE_GROUPS, sizeof *fresh);
        page = atomic_compare_exchange_strong(entry, &page, fresh) ? fresh : page;
    }
    return &page[number % PAGE_GROUPS];
}

/* Works out the owners of the words under `mask` after the access. Returns false on a conflict. */
static bool next_owners(uint64_t owners, uint64_t mask, int own, bool stores, uint64_t *next) {
    uint64_t present = owners & mask;
    *next = (owners & ~mask) | (EACH_BYTE(stores ? own + WRITER : own) & mask);
    if (present == 0 || present == (EACH_BYTE(own) & mask))
        return true;
    *next = owners;
    if (present == (EACH_BYTE(own + WRITER) & mask) ||
        (!stores && present == (EACH_BYTE(SEVERAL) & mask)))
        return true;
    for (int shift = lowest_bit(mask); shift < highest_bit(mask); shift += 8) {
        int owner = (int)(owners >> shift & UINT8_MAX);
        bool is_alone = owner == 0 || (owner & ~WRITER) == own;
        if (!is_alone && (stores || (owner & WRITER)))
            return false;
        int taken = !is_alone ? SEVERAL : own | (stores ? WRITER : owner & WRITER);
        *next ^= (uint64_t)(owner ^ taken) << shift;
    }
    return true;
}

/* A snapshot keeps a page's old bytes at the first write, which only one thread may do. */
INLINE void save_page(OwnershipWorker *worker, Allocation *allocation, uint64_t offset) {
    atomic_bool *is_saved = &allocation->owners->is_page_saved[offset / SNAPSHOT_PAGE_BYTES];
    if (atomic_load_explicit(is_saved, memory_order_acquire))
        return;
    pthread_mutex_lock(worker->lock);
    memory_will_write(worker->memory, allocation, allocation->address + offset);
    atomic_store_explicit(is_saved, true, memory_order_release);
    pthread_mutex_unlock(worker->lock);
}

bool ownership_claim(OwnershipWorker *worker, Allocation *allocation, uint64_t address,
                     int64_t bytes, ClaimKind kind) {
    bool stores = kind != CLAIM_LOAD;
    int number = kind == CLAIM_REDUCTION ? REDUCERS : worker->number;
    if (!allocation->owners) {
        worker->untracked = stores ? allocation : worker->untracked;
        return !stores;
    }
    bool is_last_store = kind != CLAIM_REDUCTION && worker->last_store.address == address &&
                         worker->last_store.size == (uint64_t)bytes;
    if (worker->is_alone || is_last_store)
        return true;
    uint64_t offset = address - allocation->address, end = (offset + bytes - 1) / WORD_BYTES + 1;
    for (uint64_t word = offset / WORD_BYTES; word < end;
         word += GROUP_WORDS - word % GROUP_WORDS) {
        OwnerGroup *group = group_at(worker, allocation->owners, word / GROUP_WORDS);
        uint64_t mask = first_bits(8 * (int)MIN(end - word, GROUP_WORDS))
                        << 8 * (word % GROUP_WORDS),
                 owners = atomic_load_explicit(group, memory_order_relaxed), next = 0;
        do
            if (!next_owners(owners, mask, number, stores, &next)) {
                worker->has_conflict = true;
                return false;
            }
        while (next != owners && !atomic_compare_exchange_weak(group, &owners, next));
    }
    if (stores) {
        save_page(worker, allocation, offset);
        save_page(worker, allocation, offset + bytes - 1);
    }
    if (kind == CLAIM_STORE)
        worker->last_store = (AddressRange){.address = address, .size = (uint64_t)bytes};
    return true;
}
