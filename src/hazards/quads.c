/* This is check_bytes and record_epoch of races.c with the host's SIMD operations, and it leaves
 * the same epochs behind. A quad about which there is any doubt is left untouched, for races.c. */
#include "hazards/quads.h"

#include "hazards/shadow.h"

/* A comparison gives all ones in the lanes in which it holds. */
typedef uint64_t Quad
    __attribute__((vector_size(QUAD_LANES * sizeof(uint64_t)), aligned(8), may_alias));
typedef int64_t SignedQuad __attribute__((vector_size(sizeof(Quad))));

/* Threads and times lie below 1 << 63, and AVX2 compares only signed numbers. */
#define IS_LESS(a, b) ((Quad)((SignedQuad)(a) < (SignedQuad)(b)))
#define IS_ZERO(a) ((Quad)((a) == 0))
#define IS_ANY(a) (((a)[0] | (a)[1] | (a)[2] | (a)[3]) != 0)

/* What the current warp knows of the order of earlier accesses. */
typedef struct {
    const LogicalTime *synced;
    Quad last_sync, latest_acquired;
    uint64_t threads; /* the bits of an epoch that hold its thread */
    uint64_t stale;   /* all ones if the epochs of other blocks do not count */
    int time_shift;
} KnownOrder;

typedef struct {
    Quad unordered; /* by the times of barriers alone */
    Quad in_doubt;  /* those of them that a vector clock may still order */
} QuadOrder;

INLINE QuadOrder order_of(const KnownOrder *known, const Epoch *cells, const Quad *own) {
    Quad epochs = *(const Quad *)cells, apart = (epochs ^ *own) & known->threads,
         times = epochs >> known->time_shift, in_block = IS_ZERO(apart >> SCOPE_BLOCK),
         synced = {known->synced[thread_warp(cells[0])], known->synced[thread_warp(cells[1])],
                   known->synced[thread_warp(cells[2])], known->synced[thread_warp(cells[3])]};
    Quad unordered = ~(IS_ZERO(epochs) | IS_ZERO(apart) | (~in_block & known->stale) |
                       (in_block & (IS_LESS(times, known->last_sync) | IS_LESS(times, synced))));
    return (QuadOrder){.unordered = unordered,
                       .in_doubt = unordered & IS_LESS(times, known->latest_acquired)};
}

INLINE bool record_quad(const KnownOrder *known, Epoch *const *slots, int cell, const Quad *own) {
    Quad *first = (Quad *)(slots[0] + cell);
    QuadOrder of_first = IS_ANY(*first) ? order_of(known, slots[0] + cell, own) : (QuadOrder){0};
    if (!IS_ANY(of_first.unordered)) {
        *first = *own;
        return true;
    }
    if (!slots[1])
        return false;
    Quad *second = (Quad *)(slots[1] + cell);
    QuadOrder of_second = order_of(known, slots[1] + cell, own);
    Quad in_doubt = of_first.in_doubt | (of_first.unordered & of_second.in_doubt);
    if (IS_ANY(in_doubt))
        return false;
    Quad to_own = (*first ^ *own) & known->threads, to_second = (*first ^ *second) & known->threads,
         is_nearer = IS_LESS(to_own, to_second & ~to_own),
         takes_second = of_first.unordered & ~(of_second.unordered & is_nearer);
    *first = (*first & takes_second) | (*own & ~takes_second);
    *second = (*own & takes_second) | (*second & ~takes_second);
    return true;
}

VECTORIZED static int check_page(const Checker *checker, const Access *access,
                                 const ShadowPage *page, AccessKind kind, Epoch epoch, int lane) {
    const KnownOrder known = {.synced = checker->warp_shadow->synced,
                              .last_sync = (Quad){0} + checker->block->last_sync,
                              .latest_acquired = (Quad){0} + checker->block->latest_acquired,
                              .threads = first_bits(checker->thread_bits),
                              .stale = access->space == SPACE_SHARED ? UINT64_MAX : 0,
                              .time_shift = checker->thread_bits + checker->pc_bits};
    const Epoch *conflicting[2 * ACCESS_KINDS];
    int count = 0;
    EACH_BIT (other, page->kinds & access_kind_conflicts(kind))
        for (int slot = 0; slot < 2 && page->epochs[other][slot]; slot++)
            conflicting[count++] = page->epochs[other][slot];
    const Quad steps = {0, 1, 2, 3};
    const uint64_t start = access->address[lane] & -(uint64_t)PAGE_BYTES;
    for (; lane < MAX_LANES &&
           (access->lanes >> lane & first_bits(QUAD_LANES)) == first_bits(QUAD_LANES);
         lane += QUAD_LANES) {
        uint64_t offset = access->address[lane] - start;
        Quad own = steps + (epoch + lane),
             doubts = *(const Quad *)&access->address[lane] ^
                      ((steps << page->shift) + access->address[lane]);
        if (offset > (uint64_t)(PAGE_BYTES - QUAD_LANES * access->bytes))
            break;
        int cell = (int)offset >> page->shift;
        for (int i = 0; i < count; i++)
            if (IS_ANY(*(const Quad *)(conflicting[i] + cell)))
                doubts |= order_of(&known, conflicting[i] + cell, &own).unordered;
        if (IS_ANY(doubts) || !record_quad(&known, page->epochs[kind], cell, &own))
            break;
    }
    return lane;
}

int quads_check(Checker *checker, const Access *access, AccessKind kind, Epoch epoch, int first) {
    const uint64_t *address = &access->address[first];
    if (!has_bit(access->lanes, first) || address[1] != address[0] + access->bytes ||
        (address[0] & (access->bytes - 1)))
        return first;
    const ShadowPage *page = shadow_page_at(checker, access->space, address[0]);
    return !page->is_per_warp && access->bytes == 1 << page->shift && page->epochs[kind][0]
               ? check_page(checker, access, page, kind, epoch, first)
               : first;
}
