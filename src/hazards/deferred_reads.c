/* A tiled kernel writes a tile, meets at a barrier, reads the tile many times, and meets again. A
 * read of what nobody has written since the last barrier races with no earlier access. Its epochs
 * matter only to a later write, and the next barrier makes them worthless.
 *
 * So such a read is just put on a list, and the barrier throws the list away. If a write to the
 * same segment of the memory comes first, or anything that changes happens-before, the reads on the
 * list get the epochs that they would have had. A meeting of a whole warp is no such change, since
 * each read keeps its own time. */
#include "hazards/deferred_reads.h"

#include "hazards/pending_copies.h"
#include "hazards/races.h"

enum { MOST_READS = 1 << 16, MOST_PATTERNS = 1 << 10 };

void deferred_reads_start(Checker *checker) {
    checker->deferred.latest = NEW(checker->arena, int, checker->kernel->code.count);
}

static void drop_reads(DeferredReads *deferred) {
    deferred->reads.count = deferred->patterns.count = 0;
    deferred->segments = 0;
}

void deferred_reads_check(Checker *checker) {
    DeferredReads *deferred = &checker->deferred;
    if (!deferred->segments)
        return;
    const Warp *warp = checker->warp;
    int pc = checker->pc;
    EACH (const DeferredRead, read, deferred->reads) {
        Access *access = &deferred->patterns.items[read->pattern];
        uint64_t moved = read->lowest - access->lowest;
        for (int lane = 0; lane < MAX_LANES; lane++)
            access->address[lane] += moved;
        access->lowest += moved;
        access->highest += moved;
        checker_select_warp(checker, read->warp);
        checker->pc = read->pc;
        races_check_plain_access(checker, access, read->time);
    }
    drop_reads(deferred);
    checker_select_warp(checker, warp);
    checker->pc = pc;
}

/* When an instruction repeats a pattern of addresses, only its first access is kept whole. Later
 * reads keep just their lowest address. */
INLINE int keep_pattern(Checker *checker, const Access *access) {
    DeferredReads *deferred = &checker->deferred;
    int *latest = &deferred->latest[checker->pc];
    if (!access->pattern || *latest >= deferred->patterns.count ||
        deferred->patterns.items[*latest].pattern != access->pattern) {
        *latest = deferred->patterns.count;
        *APPEND(checker->arena, deferred->patterns) = *access;
    }
    return *latest;
}

/* The addresses of a matrix have no known pattern, but are worth keeping whole. */
INLINE bool can_wait(const Checker *checker, const Access *access) {
    return access->pattern || (checker->op->effects & WARP_MATRIX);
}

INLINE void put_off(Checker *checker, const Access *access, Bitmask segments) {
    DeferredReads *deferred = &checker->deferred;
    if (deferred->block != checker->block || deferred->reads.count == MOST_READS ||
        deferred->patterns.count == MOST_PATTERNS)
        deferred_reads_check(checker);
    DeferredRead read = {.warp = checker->warp,
                         .lowest = access->lowest,
                         .time = checker->block->now,
                         .pc = checker->pc,
                         .pattern = keep_pattern(checker, access)};
    *APPEND(checker->arena, deferred->reads) = read;
    deferred->block = checker->block;
    deferred->segments |= segments;
}

bool deferred_reads_add(Checker *checker, const Access *access, bool is_plain_read) {
    BlockShadow *block = checker->block;
    Bitmask segments = checker_segments(checker, access->lowest, access->highest + access->bytes);
    if (!is_plain_read || !can_wait(checker, access) || (segments & block->written_segments)) {
        if (segments & checker->deferred.segments)
            deferred_reads_check(checker);
        block->written_segments |= access->stores ? segments : 0;
        return false;
    }
    put_off(checker, access, segments);
    return true;
}

bool deferred_reads_add_defined(Checker *checker, const Access *access) {
    const BlockShadow *block = checker->block;
    Bitmask segments = checker_segments(checker, access->lowest, access->highest + access->bytes);
    if (!can_wait(checker, access) ||
        (segments & (block->written_segments | ~block->defined_segments)))
        return false;
    if (!checker->trusts_shared)
        put_off(checker, access, segments);
    return true;
}

/* A copy that is still on its way counts as a write after the barrier too. */
void deferred_reads_pass_barrier(Checker *checker) {
    BlockShadow *block = checker->block;
    if (checker->deferred.block == block)
        drop_reads(&checker->deferred);
    block->written_segments = pending_copies_segments(checker);
}
