/* This is check_bytes and record_epoch of races.c with the host's SIMD operations, and it leaves
 * the same epochs behind. A quad about which there is any doubt is left untouched, for
 * races.c. */
#include "hazards/quads.h"

#include "hazards/shadow.h"

/* A comparison gives all ones in the lanes in which it holds. */
typedef uint64_t Quad __attribute__((vector_size(QUAD_LANES * sizeof(uint64_t))));
typedef int64_t SignedQuad __attribute__((vector_size(sizeof(Quad))));

/* Threads and times lie below 1 << 63, and AVX2 compares only signed numbers. */
#define IS_LESS(a, b) ((Quad)((SignedQuad)(a) < (SignedQuad)(b)))
#define IS_ZERO(a) ((Quad)((a) == 0))
#define IS_ANY(a) (((a)[0] | (a)[1] | (a)[2] | (a)[3]) != 0)

/* What the current warp knows of the order of earlier accesses. */
typedef struct {
    const WarpShadow *warp_shadow;
    Quad last_sync, latest_acquired, latest_acquired_within;
    Quad pending;     /* the time of a copy that is under way */
    uint64_t threads; /* the bits of an epoch that hold its thread */
    uint64_t stale;   /* all ones if the epochs of other blocks do not count */
    int time_shift;
} KnownOrder;

typedef struct {
    Quad unordered; /* by barriers and by the last meetings within the warp */
    Quad in_doubt;  /* those of them that a vector clock may still order */
} QuadOrder;

#define GATHER(array, indices)                                                                     \
    ((Quad){(array)[(indices)[0]], (array)[(indices)[1]], (array)[(indices)[2]],                   \
            (array)[(indices)[3]]})

INLINE void scatter(Epoch *array, const uint64_t *cells, const Quad *epochs) {
    array[cells[0]] = (*epochs)[0];
    array[cells[1]] = (*epochs)[1];
    array[cells[2]] = (*epochs)[2];
    array[cells[3]] = (*epochs)[3];
}

/* Sets the lanes of `unordered` whose epochs are neither the lane's own nor from before the block's
 * last barrier. */
INLINE void add_unordered(const KnownOrder *known, const Quad *epochs, const Quad *own,
                          Quad *unordered) {
    Quad apart = (*epochs ^ *own) & known->threads, times = *epochs >> known->time_shift,
         in_block = IS_ZERO(apart >> SCOPE_BLOCK);
    *unordered |= ~(IS_ZERO(*epochs) | (IS_ZERO(apart) & IS_LESS(times, known->pending)) |
                    (~in_block & known->stale) | (in_block & IS_LESS(times, known->last_sync)));
}

/* Clears the lanes of `unordered` whose last meeting orders their epochs. */
INLINE void remove_met(const KnownOrder *known, const Quad *epochs, const Quad *own,
                       Quad *unordered) {
    int first = thread_lane((*own)[0]);
    const LanesPast *met = &known->warp_shadow->met[first];
    Quad lanes = {met[0].lanes, met[1].lanes, met[2].lanes, met[3].lanes},
         times = {met[0].time, met[1].time, met[2].time, met[3].time},
         have_met =
             ((Quad){0} + (known->warp_shadow->lanes_that_met >> first)) >> (Quad){0, 1, 2, 3};
    *unordered &= ~(IS_ZERO(((*epochs ^ *own) & known->threads) >> SCOPE_WARP) &
                    IS_LESS(*epochs >> known->time_shift, times) &
                    -(have_met & lanes >> (*epochs & first_bits(SCOPE_WARP)) & 1));
}

INLINE QuadOrder order_of(const KnownOrder *known, const Epoch *array, const uint64_t *cells,
                          const Quad *own) {
    Quad epochs = GATHER(array, cells), unordered = {0};
    add_unordered(known, &epochs, own, &unordered);
    if (known->warp_shadow->lanes_that_met)
        remove_met(known, &epochs, own, &unordered);
    if (!IS_ANY(unordered))
        return (QuadOrder){0};
    const int warps[] = {thread_warp(array[cells[0]]), thread_warp(array[cells[1]]),
                         thread_warp(array[cells[2]]), thread_warp(array[cells[3]])};
    Quad times = epochs >> known->time_shift,
         in_block = IS_ZERO(((epochs ^ *own) & known->threads) >> SCOPE_BLOCK),
         acquired =
             (in_block & known->latest_acquired_within) | (~in_block & known->latest_acquired);
    unordered &= ~(in_block & IS_LESS(times, GATHER(known->warp_shadow->synced, warps)));
    return (QuadOrder){.unordered = unordered, .in_doubt = unordered & IS_LESS(times, acquired)};
}

INLINE bool record_quad(const KnownOrder *known, Epoch *const *slots, const uint64_t *cells,
                        const Quad *own) {
    QuadOrder of_first = order_of(known, slots[0], cells, own);
    if (!IS_ANY(of_first.unordered)) {
        scatter(slots[0], cells, own);
        return true;
    }
    if (!slots[1])
        return false;
    QuadOrder of_second = order_of(known, slots[1], cells, own);
    Quad in_doubt = of_first.in_doubt | (of_first.unordered & of_second.in_doubt);
    if (IS_ANY(in_doubt))
        return false;
    Quad first = GATHER(slots[0], cells), second = GATHER(slots[1], cells),
         to_own = (first ^ *own) & known->threads, to_second = (first ^ second) & known->threads,
         is_nearer = IS_LESS(to_own, to_second & ~to_own),
         takes_second = of_first.unordered & ~(of_second.unordered & is_nearer);
    first = (first & takes_second) | (*own & ~takes_second);
    second = (*own & takes_second) | (second & ~takes_second);
    scatter(slots[0], cells, &first);
    scatter(slots[1], cells, &second);
    return true;
}

/* Whether four lanes take part, at four aligned addresses in the page that begins at `start`. */
INLINE bool is_quad(const Access *access, int lane, uint64_t start) {
    if (lane == MAX_LANES || (~access->lanes >> lane & first_bits(QUAD_LANES)))
        return false;
    const uint64_t *at = &access->address[lane];
    uint64_t offsets = (at[0] ^ start) | (at[1] ^ start) | (at[2] ^ start) | (at[3] ^ start);
    return offsets < PAGE_BYTES && !(offsets & (access->bytes - 1)) && at[0] != at[1] &&
           at[0] != at[2] && at[0] != at[3] && at[1] != at[2] && at[1] != at[3] && at[2] != at[3];
}

/* The commonest quad has four cells in a row, with nothing in them that is not plainly ordered. The
 * new epochs then replace those of `arrays[0]`. */
INLINE bool record_row(const KnownOrder *known, Epoch *const *arrays, int count, uint64_t cell,
                       const Quad *own) {
    Quad unordered = {0}, epochs;
    for (int i = 0; i < count; i++)
        add_unordered(known, memcpy(&epochs, arrays[i] + cell, sizeof epochs), own, &unordered);
    if (IS_ANY(unordered))
        return false;
    memcpy(arrays[0] + cell, own, sizeof *own);
    return true;
}

/* Goes on from `lane` for as long as record_row succeeds, and returns the lane at which it stops.
 */
INLINE int record_rows(const KnownOrder *known, const Access *access, int shift,
                       Epoch *const *arrays, int count, Epoch epoch, int lane) {
    const uint64_t start = access->address[lane] & -(uint64_t)PAGE_BYTES, bytes = access->bytes;
    const Quad steps = (Quad){0, 1, 2, 3} * bytes;
    for (; lane < MAX_LANES && !(~access->lanes >> lane & first_bits(QUAD_LANES));
         lane += QUAD_LANES) {
        Quad addresses, own = (Quad){0, 1, 2, 3} + (epoch + lane);
        memcpy(&addresses, &access->address[lane], sizeof addresses);
        uint64_t offset = access->address[lane] - start;
        if (offset > PAGE_BYTES - QUAD_LANES * bytes || (offset & (bytes - 1)) ||
            IS_ANY(addresses - steps - access->address[lane]) ||
            !record_row(known, arrays, count, offset >> shift, &own))
            break;
    }
    return lane;
}

VECTORIZED static int check_page(const Checker *checker, const Access *access,
                                 const ShadowPage *page, AccessKind kind, Epoch epoch, int lane) {
    const KnownOrder known = {.warp_shadow = checker->warp_shadow,
                              .last_sync = (Quad){0} + checker->block->last_sync,
                              .latest_acquired = (Quad){0} + checker->block->latest_acquired,
                              .latest_acquired_within =
                                  (Quad){0} + checker->block->latest_acquired_within,
                              .pending = (Quad){0} + epoch_pending_time(checker),
                              .threads = first_bits(checker->thread_bits),
                              .stale = access->space == SPACE_SHARED ? UINT64_MAX : 0,
                              .time_shift = checker->thread_bits + checker->pc_bits};
    /* The array that the new epochs go to, and after it those that they may conflict with. */
    Epoch *arrays[1 + 2 * ACCESS_KINDS] = {page->epochs[kind][0]};
    int count = 1, first_conflicting = kind == PLAIN_WRITE ? 0 : 1;
    EACH_BIT (other, page->kinds & access_kind_conflicts(kind))
        for (int slot = other == (int)kind; slot < 2 && page->epochs[other][slot]; slot++)
            arrays[count++] = page->epochs[other][slot];
    const uint64_t start = access->address[lane] & -(uint64_t)PAGE_BYTES;
    lane = record_rows(&known, access, page->shift, arrays, count, epoch, lane);
    for (; is_quad(access, lane, start); lane += QUAD_LANES) {
        const uint64_t *at = &access->address[lane];
        const uint64_t cells[] = {(at[0] - start) >> page->shift, (at[1] - start) >> page->shift,
                                  (at[2] - start) >> page->shift, (at[3] - start) >> page->shift};
        Quad own = (Quad){0, 1, 2, 3} + (epoch + lane), unordered = {0};
        for (int i = first_conflicting; i < count; i++)
            unordered |= order_of(&known, arrays[i], cells, &own).unordered;
        if (IS_ANY(unordered) || !record_quad(&known, page->epochs[kind], cells, &own))
            break;
    }
    return lane;
}

int quads_check(Checker *checker, const Access *access, AccessKind kind, Epoch epoch, int first) {
    uint64_t address = access->address[first];
    if (!is_quad(access, first, address & -(uint64_t)PAGE_BYTES))
        return first;
    const ShadowPage *page = shadow_page_at(checker, access->space, address);
    return !page->is_per_warp && access->bytes == 1 << page->shift && page->epochs[kind][0]
               ? check_page(checker, access, page, kind, epoch, first)
               : first;
}
