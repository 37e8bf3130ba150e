/* Skips the launches of a timing loop, on two levels.
 *
 * A launch with the same arguments as an earlier one, on the same memory, must change memory in the
 * same way. So once that has come up twice, the changed pages are kept, and a later launch only
 * copies them in. If L2 is the same as well, it needs no timing either: it has the same results,
 * and leaves the same lines in L2.
 *
 * Say a loop copies keys to the GPU and sorts them with five launches. In its second round the
 * memory before each launch is hashed, in its third the hashes come up again and the changes are
 * kept, and from its fourth on no kernel runs. */
#pragma once

#include "launch/launcher.h"

/* The first level: what the functional engine does with one state of memory. */
typedef struct {
    uint64_t memory; /* its hash, or 0 if nothing is kept */
    FunctionalRecord record;
} KeptValues;

/* The second level: what the timed engine then does with one state of L2. */
typedef struct {
    uint64_t l2;         /* its hash, or 0 if nothing is kept */
    CacheLine *l2_after; /* null as long as the launch has changed nothing there */
    KeptResults results;
} KeptTimes;

/* The launches of one series with the same arguments. */
typedef struct {
    uint64_t key;
    int64_t last_use;
    int64_t instructions;  /* of the last of them */
    int64_t credit;        /* the bytes that may be hashed for what they have cost */
    uint64_t last_memory;  /* the hash that was taken last */
    int64_t misses, pause; /* the hashes in a row that were new, and the launches until the next */
    Arena arena;           /* holds the values and the times */
    int64_t kept_bytes;
    KeptValues values;
    KeptTimes times;
} RepeatedLaunch;

enum { REPEATED_LAUNCHES = 256 };

/* Belongs to one program, and starts zeroed. */
typedef struct {
    RepeatedLaunch items[REPEATED_LAUNCHES];
    int64_t launches;
} Repeats;

/* As launch_run. The request must have a series. */
Results repeats_run(ErrorContext *errors, Repeats *repeats, const LaunchRequest *request);
void repeats_free(Repeats *repeats);
