/* The part that an access plays in a protocol between threads, as far as the code shows it. */
#pragma once

#include "isa/kernel.h"

typedef enum __attribute__((packed)) {
    ROLE_NONE,
    /* A load whose value may be stale, because an atomic on the same address tests it again. */
    ROLE_GUESS,
    /* An atomic whose result tells its thread how many others came before. */
    ROLE_TICKET,
    /* A volatile or relaxed load that a loop repeats until another thread changes the value. */
    ROLE_SPIN,
    /* A volatile or relaxed store of a value that comes from such a load, as in `*p = *p + 1`. */
    ROLE_UPDATE,
    /* Such a store that follows a comparison with the load, as in `if (x > *p) *p = x`. */
    ROLE_RANKED_UPDATE,
} SyncRole;

/* One for each instruction. */
const SyncRole *roles_find(Arena *arena, const Kernel *kernel);
