/* Lets several of the host's threads run blocks on one memory, for as long as the order of those
 * blocks cannot matter. ownership.c explains it. */
#pragma once

#include "gpu/memory.h"

#include <pthread.h>

enum { MAX_OWNERS = 125 };

/* All workers may log reductions of a word, if it is used for nothing else. */
typedef enum { CLAIM_LOAD, CLAIM_STORE, CLAIM_REDUCTION } ClaimKind;

typedef struct WordOwners WordOwners;

typedef struct {
    Memory *memory;
    Arena *arena;          /* its own, for pages of owners that all workers then use */
    pthread_mutex_t *lock; /* which all workers on the memory share */
    int number;            /* from 1 */
    Allocation *untracked; /* an allocation with no table, to which the worker has tried to store */
    bool is_alone;         /* no other worker runs, so its claims need no record */
    bool has_conflict;     /* it was refused a word that another worker has claimed */
    AddressRange last_store; /* a loop that updates its elements claims these again and again */
} OwnershipWorker;

/* For an allocation that may be written. No word of it has an owner yet. */
WordOwners *ownership_table_new(Arena *arena, const Allocation *allocation);
/* Claims bytes of the allocation. Returns false if another worker has a claim
 * that conflicts. */
bool ownership_claim(OwnershipWorker *owner, Allocation *allocation, uint64_t address,
                     int64_t bytes, ClaimKind kind);
