#include "launch/access_memo.h"

static MemoEntry *entry_of(AccessMemo *memo, uint64_t fingerprint) {
    for (int i = 0; i < MIN(memo->count, MEMO_ENTRIES); i++)
        if (memo->entries[i].fingerprint == fingerprint)
            return &memo->entries[i];
    return NULL;
}

const LaunchAccesses *access_memo_find(AccessMemo *memo, uint64_t fingerprint) {
    const MemoEntry *entry = entry_of(memo, fingerprint);
    memo->expects_repeat = entry && entry->arena;
    return memo->expects_repeat ? &entry->accesses : NULL;
}

LaunchAccesses launch_accesses_copy(Arena *arena, const LaunchAccesses *accesses) {
    LaunchAccesses copy = {.trace = accesses->trace,
                           .touched = touched_bytes_copy(arena, accesses->touched)};
    const Profile *from = accesses->profile;
    if (!from)
        return copy;
    Profile *profile = memcpy(NEW(arena, Profile, 1), from, sizeof *from);
    profile->device = NULL; /* the copy may outlast it */
    profile->ranges = memcpy(NEW(arena, RangeProfile, from->count), from->ranges,
                             from->count * sizeof *from->ranges);
    copy.profile = profile;
    if (copy.trace.count)
        copy.trace.uses = memcpy(NEW(arena, LineUse, copy.trace.count), copy.trace.uses,
                                 copy.trace.count * sizeof(LineUse));
    return copy;
}

static int64_t kept_uses(const AccessMemo *memo) {
    int64_t uses = 0;
    for (int i = 0; i < MEMO_ENTRIES; i++)
        uses += memo->entries[i].accesses.trace.count;
    return uses;
}

void access_memo_add(AccessMemo *memo, Arena *lasting, uint64_t fingerprint,
                     const LaunchAccesses *accesses) {
    MemoEntry *entry = entry_of(memo, fingerprint);
    if (!entry) {
        entry = &memo->entries[memo->count++ % MEMO_ENTRIES];
        if (entry->arena)
            arena_free(entry->arena);
        *entry = (MemoEntry){.fingerprint = fingerprint};
    } else if (!entry->arena && kept_uses(memo) + accesses->trace.count <= MOST_KEPT_USES) {
        Arena *arena = arena_scratch(lasting);
        entry->accesses = launch_accesses_copy(arena, accesses);
        entry->arena = arena;
    }
    memo->expects_repeat = entry->arena;
}
