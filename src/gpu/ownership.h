/* Lets several of the host's threads run blocks on one memory, for as long as the order of those
 * blocks cannot matter. claims.c explains it. */
#pragma once

#include "gpu/memory.h"

#include <pthread.h>

enum { MAX_OWNERS = 126 };

typedef struct WordOwners WordOwners;

typedef struct {
    WordOwners *const *owners; /* by the index of each allocation; null for one that is only read */
    Memory *memory;
    pthread_mutex_t *lock; /* the same for all claimants of the memory */
    int number;            /* from 1 */
    Allocation *untracked; /* that it was refused a store to */
} OwnershipWorker;

/* For an allocation that may be written. No word of it has an owner yet. */
WordOwners *ownership_table_new(Arena *arena, const Allocation *allocation);
/* Whether the claimant may use the bytes, which lie in the allocation. */
bool ownership_claim(OwnershipWorker *owner, Allocation *allocation, uint64_t address,
                     int64_t bytes, bool stores);
