/* Lets several of the host's threads run blocks on one memory, for as long as the order of those
 * blocks cannot matter. claims.c explains it. */
#pragma once

#include "gpu/memory.h"

#include <pthread.h>

enum { MAX_CLAIMANTS = 126 };

typedef struct {
    Memory *memory;
    pthread_mutex_t *lock; /* the same for all claimants of the memory */
    int number;            /* from 1 */
    Allocation *unwatched; /* that it was refused a store to */
} Claimant;

/* From now on the allocation may be written. Its owners lie in the arena. */
void watch_allocation(Arena *arena, Allocation *allocation);
/* Whether the claimant may use the bytes, which lie in the allocation. */
bool claim_bytes(Claimant *claimant, Allocation *allocation, uint64_t address, int64_t bytes,
                 bool stores);
