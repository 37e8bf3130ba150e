/* The steps of a solver compute new values, but each touches the same bytes in the same order. The
 * checker and the profile would say the same of every step, and take two thirds of its time. So
 * once a clean launch's fingerprint has come up again, its profile is kept. The next launch runs
 * with nothing but a fingerprint, and if that is a kept one, the launch is known to be clean. If
 * not, it runs again in full. */
#pragma once

#include "functional/touched_bytes.h"
#include "launch/l2_replay.h"

/* What a launch has asked of memory. */
typedef struct {
    const Profile *profile; /* null if the launch took none */
    L2Trace trace;
    TouchedBytes touched; /* empty unless they were asked for */
} LaunchAccesses;

typedef struct {
    uint64_t fingerprint;
    Arena *arena; /* holds the accesses; null until the fingerprint has come up again */
    LaunchAccesses accesses;
} MemoEntry;

/* So many uses of lines take 96 MiB. */
enum { MEMO_ENTRIES = 16, MOST_KEPT_USES = 1 << 23 };

/* Belongs to one series, and starts zeroed. */
typedef struct {
    MemoEntry entries[MEMO_ENTRIES]; /* the latest fingerprints, as a ring */
    int64_t count;
    bool expects_repeat; /* the last launch's accesses are kept */
} AccessMemo;

LaunchAccesses launch_accesses_copy(Arena *arena, const LaunchAccesses *accesses);
/* Returns the kept accesses with this fingerprint, or null. */
const LaunchAccesses *access_memo_find(AccessMemo *memo, uint64_t fingerprint);
/* Notes a launch that would be clean whatever its data. */
void access_memo_add(AccessMemo *memo, Arena *lasting, uint64_t fingerprint,
                     const LaunchAccesses *accesses);
