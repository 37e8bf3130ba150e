/* A data race is two accesses to one byte, of which one writes, with no happens-before order.
 *
 * Shadow memory keeps the epochs of earlier accesses beside each word, as FastTrack does. A new
 * access is held against the epochs of the kinds that it conflicts with. Thousands of threads may
 * read one word, so only two epochs of each kind are kept. An epoch that happens before the new
 * access gives way to it, since whatever races with the old access then races with the new one.
 * Otherwise the two epochs that stay are as far apart as can be: in different blocks, or else in
 * different warps, or else in different halves or quarters of a warp.
 *
 * Say threads 0, 1 and 40 read a word, and the epochs of 1 and 40 stay. Whoever writes the word
 * next without a barrier is in another warp than one of those two, so the race is found. An epoch
 * is always that of a real access, so a race that is reported is real. */
#include "hazards/races.h"

#include "hazards/atomic_races.h"
#include "hazards/deferred_reads.h"
#include "hazards/findings.h"
#include "hazards/order.h"
#include "hazards/pending_copies.h"
#include "hazards/quads.h"
#include "hazards/race_reports.h"
#include "hazards/shadow.h"

INLINE void record_epoch(Checker *checker, ShadowPage *page, AccessKind kind, int cell,
                         StateSpace space, int lane, Epoch epoch) {
    Epoch **epochs = page->epochs[kind];
    int slot = epochs[0] && !epoch_cannot_race(checker, space, lane, epochs[0][cell]);
    if (slot && epochs[1] && !epoch_cannot_race(checker, space, lane, epochs[1][cell]))
        slot = !epoch_is_nearer(checker, epochs[0][cell], epoch, epochs[1][cell]);
    if (!epochs[slot])
        epochs[slot] = NEW(checker->arena, Epoch, PAGE_BYTES >> page->shift);
    epochs[slot][cell] = epoch;
    page->kinds |= bit(kind);
}

INLINE void check_bytes(Checker *checker, const Access *access, int lane, AccessKind kind,
                        Epoch epoch, uint64_t address, int bytes) {
    ShadowPage *page = shadow_page_at(checker, access->space, address);
    int shift = lowest_bit(address | (Bitmask)bytes | WIDEST_CELL);
    if (shift < page->shift || page->is_per_warp || !page->kinds)
        shadow_refine(checker, page, shift);
    int offset = (int)(address % PAGE_BYTES), end = MIN(offset + bytes, PAGE_BYTES) >> page->shift;
    for (int cell = offset >> page->shift; cell < end; cell++) {
        uint64_t start = address - offset + ((uint64_t)cell << page->shift);
        EACH_BIT (other, page->kinds & access_kind_conflicts(kind))
            for (Epoch **epochs = page->epochs[other]; epochs < page->epochs[other] + 2 && *epochs;
                 epochs++)
                if (!epoch_cannot_race(checker, access->space, lane, (*epochs)[cell]))
                    race_reports_add(checker, access, lane, kind, (*epochs)[cell],
                                     (AccessKind)other, start, RACE_UNORDERED);
        if (kind >= ATOMIC_READ && atomic_races_concern(checker))
            atomic_races_check(checker, access, lane, page, cell, start);
        record_epoch(checker, page, kind, cell, access->space, lane, epoch);
    }
}

INLINE void check_lane(Checker *checker, const Access *access, int lane, AccessKind kind,
                       Epoch epoch) {
    check_bytes(checker, access, lane, kind, epoch, access->address[lane], access->bytes);
}

static bool is_cas(const Instruction *instruction) {
    return instruction->opcode == OP_atom && instruction->modifiers.mode == REDUCE_CAS;
}

static bool swaps_bytes(const Checker *checker) {
    return checker->may_swap_bytes && is_cas(checker->op->instruction);
}

void races_step(Checker *checker) {
    EACH_BIT (lane, swaps_bytes(checker) ? checker->warp->top.lanes : 0)
        checker->swapped[lane] = warp_read_lane(checker->warp, checker->op->sources[1], lane) ^
                                 warp_read_lane(checker->warp, checker->op->sources[2], lane);
}

/* An atomic on a byte is a CAS on its word, which leaves the other bytes to their owners. */
static void check_swapped_bytes(Checker *checker, const Access *access, int lane, Epoch epoch) {
    uint64_t changes = checker->swapped[lane];
    for (int i = 0; i < access->bytes; i++)
        if (changes >> 8 * i & UINT8_MAX)
            check_bytes(checker, access, lane, ATOMIC_WRITE, epoch, access->address[lane] + i, 1);
}

/* In shared memory, volatile makes an access atomic only in a kernel that waits on such a flag.
 * In any other kernel, volatile there is the old way to rely on lockstep. A bulk copy is atomic
 * only at its mbarrier. */
static bool acts_atomically(const Checker *checker, const Access *access) {
    const LoweredOp *op = checker->op;
    if (op->instruction->opcode == OP_cp_async_bulk)
        return access->bytes != BULK_ALIGNMENT;
    return (access->loads && access->stores) || (op->effects & MBARRIER) ||
           checker->roles[checker->pc] == ROLE_PRETEST ||
           op->instruction->modifiers.order >=
               (access->space == SPACE_GLOBAL || checker->spins_in_shared ? ORDER_VOLATILE
                                                                          : ORDER_RELAXED);
}

/* The bytes from each lane to the next, if all 32 lanes lie in an aligned row of a page and those
 * bytes are a power of two. Otherwise 0. */
INLINE uint64_t row_stride(const Access *access) {
    uint64_t stride = access->address[1] - access->address[0], differences = 0;
    if (access->lanes != UINT32_MAX || access->bytes > WIDEST_CELL ||
        stride < (uint64_t)access->bytes || stride > PAGE_BYTES / VREG_LANES ||
        (stride & (stride - 1)) || (access->lowest & (VREG_LANES - 1) * stride))
        return 0;
    for (int lane = 1; !access->consecutive && lane < VREG_LANES; lane++)
        differences |= access->address[lane] - access->address[lane - 1] - stride;
    return differences ? 0 : stride;
}

/* Checks a warp's access to a row in one go. Returns false if the lanes must be checked one by one,
 * because they have clocks of their own or there is a race to report. */
static bool check_whole_warp(Checker *checker, const Access *access, AccessKind kind,
                             LogicalTime time) {
    uint64_t stride = row_stride(access);
    if (!stride || checker->warp_shadow->lanes_with_clocks ||
        checker->block->common.clocks[HAPPENS_BEFORE])
        return false;
    ShadowPage *page = shadow_page_at(checker, access->space, access->lowest);
    int shift = lowest_bit((Bitmask)access->bytes) + WARP_BITS;
    if (!page->kinds)
        *page =
            (ShadowPage){.shift = shift, .is_per_warp = true, .stride_shift = lowest_bit(stride)};
    if (!page->is_per_warp || page->shift != shift || bit(page->stride_shift) != stride)
        return false;
    int cell = shadow_row_cell(page, (int)(access->lowest % PAGE_BYTES));
    EACH_BIT (other, page->kinds & access_kind_conflicts(kind))
        for (Epoch **epochs = page->epochs[other]; epochs < page->epochs[other] + 2 && *epochs;
             epochs++)
            if (!epoch_cannot_race(checker, access->space, 0, (*epochs)[cell]))
                return false;
    record_epoch(checker, page, kind, cell, access->space, 0,
                 epoch_of(checker, time, checker->pc, 0));
    return true;
}

/* Of neighbouring lanes that read one word or update it atomically, the outer two stand for all. */
static void check_outer_lanes(Checker *checker, const Access *access, AccessKind kind,
                              Epoch epoch) {
    EACH_BIT (lane, bit(lowest_bit(access->lanes)) | bit(highest_bit(access->lanes)))
        check_lane(checker, access, lane, kind, epoch + lane);
}

INLINE bool is_between_equals(const Access *access, int lane) {
    Bitmask earlier = access->lanes & first_bits(lane), later = access->lanes >> lane >> 1;
    return later && access->address[lane] == access->address[lane + 1 + lowest_bit(later)] &&
           earlier && access->address[lane] == access->address[highest_bit(earlier)];
}

/* Lanes in as many pages miss the host's caches, and had better do so together. */
static void prefetch_epochs(const Checker *checker, const Access *access, AccessKind kind) {
    EACH_BIT (lane, access->lanes) {
        const ShadowPage *page = int_map_get(&checker->pages, access->address[lane] >> PAGE_BITS);
        if (page && page->epochs[kind][0])
            __builtin_prefetch(
                &page->epochs[kind][0][access->address[lane] % PAGE_BYTES >> page->shift], 1);
    }
}

void races_check_lanes(Checker *checker, const Access *access, AccessKind kind, LogicalTime time) {
    Epoch epoch = epoch_of(checker, time, checker->pc, 0);
    bool may_skip = kind != PLAIN_WRITE && order_is_alike(checker, access->lanes);
    if (may_skip && access->lowest == access->highest) {
        check_outer_lanes(checker, access, kind, epoch);
        return;
    }
    if (access->space == SPACE_GLOBAL &&
        access->highest - access->lowest > (uint64_t)GROUP_LANES * PAGE_BYTES)
        prefetch_epochs(checker, access, kind);
    for (int first = 0, end = 0; access->lanes & ~first_bits(first); first = end) {
        end = quads_check(checker, access, kind, epoch, first);
        if (end > first)
            continue;
        end += QUAD_LANES;
        EACH_BIT (lane, access->lanes & first_bits(QUAD_LANES) << first)
            if (!may_skip || !is_between_equals(access, lane))
                check_lane(checker, access, lane, kind, epoch + lane);
    }
}

void races_check_plain_access(Checker *checker, const Access *access, LogicalTime time) {
    AccessKind kind = access->stores ? PLAIN_WRITE : PLAIN_READ;
    if (!check_whole_warp(checker, access, kind, time))
        races_check_lanes(checker, access, kind, time);
}

static bool is_trusted(const Checker *checker, const Access *access) {
    return access->space == SPACE_SHARED && checker->trusts_shared;
}

static void check_atomic_lanes(Checker *checker, const Access *access, Bitmask lanes) {
    Epoch epoch = epoch_of(checker, checker->block->now, checker->pc, 0);
    AccessKind kind = access->stores ? ATOMIC_WRITE : ATOMIC_READ;
    if ((checker->op->effects & MBARRIER) || is_trusted(checker, access) ||
        (checker->roles[checker->pc] == ROLE_GUESS && !swaps_bytes(checker)))
        return;
    if (swaps_bytes(checker))
        EACH_BIT (lane, lanes)
            check_swapped_bytes(checker, access, lane, epoch + lane);
    else if (lanes == access->lanes && !atomic_races_concern(checker))
        races_check_lanes(checker, access, kind, checker->block->now);
    else if (lanes == access->lanes && access->lowest == access->highest &&
             checker->roles[checker->pc] < ROLE_UPDATE && order_is_alike(checker, lanes))
        check_outer_lanes(checker, access, kind, epoch);
    else
        EACH_BIT (lane, lanes)
            check_lane(checker, access, lane, kind, epoch + lane);
}

/* A waiting warp polls the same word many times. With no other atomic in between, a repeat
 * acquires nothing new and leaves the same epochs. */
static bool repeats_poll(Checker *checker, const Access *access) {
    bool is_poll =
        !access->stores && access->lowest == access->highest && !(checker->op->effects & MBARRIER);
    Poll poll = {.first_thread = checker->first_thread,
                 .address = access->lowest,
                 .lanes = access->lanes,
                 .time = checker->block->now,
                 .pc = checker->pc};
    bool repeats = is_poll && memcmp(&poll, &checker->last_poll, sizeof poll) == 0;
    checker->last_poll = is_poll ? poll : (Poll){0};
    return repeats;
}

/* The lanes of a read-modify-write take turns, since each acquires what the one before it has
 * released. Those of any other access acquire or release together. */
static void check_atomic(Checker *checker, const Access *access) {
    if (repeats_poll(checker, access))
        return;
    bool releases = access->stores && order_releases(checker, access),
         is_one_by_one = releases && access->loads && !order_note_turns(checker, access);
    if (checker->op->effects & MBARRIER)
        pending_copies_note_mbarrier(checker, access);
    for (Bitmask left = access->lanes, lanes = 0; left; left &= ~lanes) {
        lanes = is_one_by_one ? bit(lowest_bit(left)) : left;
        if (access->loads)
            order_acquire(checker, access, lanes);
        check_atomic_lanes(checker, access, lanes);
        if (releases)
            order_release(checker, access, lanes);
    }
}

/* A library that compacts an array in place stores the first elements onto themselves, while other
 * blocks read them. */
static void check_changing_lanes(Checker *checker, Access access) {
    checker->depends_on_data = true;
    access.lanes &= ~access.unchanged;
    races_check_plain_access(checker, &access, checker->block->now);
}

/* race_reports.c trusts a library with the shared memory of its own kernels. If no line of the
 * user's can reach that memory, it need not be watched at all. */
static bool is_shared_only_in_library(const Checker *checker) {
    for (int pc = 0; pc < checker->kernel->code.count; pc++) {
        const Instruction *access = &checker->kernel->code.items[pc];
        StateSpace space = access->modifiers.space;
        bool stays_out = (access->opcode == OP_ld || access->opcode == OP_st) &&
                         space != SPACE_SHARED && space != SPACE_GENERIC;
        if (is_access(access) && !stays_out && findings_line_key(checker, pc) != LIBRARY_LINE)
            return false;
    }
    return true;
}

void races_start(Checker *checker) {
    const Kernel *kernel = checker->kernel;
    checker->roles = roles_find(checker->arena, kernel);
    bool has_narrow_access = false, has_cas = false;
    for (int pc = 0; pc < kernel->code.count; pc++) {
        const Instruction *access = &kernel->code.items[pc];
        const Modifiers *modifiers = &access->modifiers;
        if (!is_access(access) || modifiers->space == SPACE_PARAM ||
            modifiers->space == SPACE_LOCAL)
            continue;
        StateSpace space = access->indexed_symbol >= 0
                               ? kernel->symbols.list.items[access->indexed_symbol].space
                           : checker->extents[pc] ? checker->extents[pc]->space
                                                  : modifiers->space;
        checker->has_weak_atomics |=
            checker->roles[pc] >= ROLE_UPDATE || (modifiers->cta_scope && space != SPACE_SHARED);
        checker->spins_in_shared |= checker->roles[pc] == ROLE_SPIN &&
                                    modifiers->order == ORDER_VOLATILE && space == SPACE_SHARED;
        has_narrow_access |= type_bytes(modifiers->type) < (int)sizeof(uint32_t);
        has_cas |= is_cas(access);
    }
    checker->may_swap_bytes = has_narrow_access && has_cas;
    checker->trusts_shared = is_shared_only_in_library(checker);
}

void races_check_access(Checker *checker, const Access *access) {
    bool atomic = acts_atomically(checker, access);
    if (checker->block->now >= epoch_pending_time(checker) ||
        (!atomic && (checker->roles[checker->pc] == ROLE_GUESS || is_trusted(checker, access))) ||
        (access->space == SPACE_SHARED &&
         deferred_reads_add(checker, access, !atomic && !access->stores)))
        return;
    if (atomic)
        check_atomic(checker, access);
    else if (pending_copies_concern(checker, access))
        pending_copies_start(checker, access);
    else if (access->stores && access->space == SPACE_GLOBAL && access->unchanged &&
             checker->op->instruction->in_library)
        check_changing_lanes(checker, *access);
    else
        races_check_plain_access(checker, access, checker->block->now);
}
