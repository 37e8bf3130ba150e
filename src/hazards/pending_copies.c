/* The engines move the bytes of an asynchronous copy at once, but a GPU may move them at any time
 * up to the wait. So the copy's epochs in shared memory get a time after which nothing is ordered,
 * not even the next access of the same thread. The wait then gives them a real time.
 *
 * A thread waits for its own groups of copies, and they get the time of that wait. A bulk copy into
 * shared memory ends at an mbarrier, where any thread may wait. The first wait that succeeds gives
 * the copy the time of its start, which the mbarrier has released to all who wait there. */
#include "hazards/pending_copies.h"

#include "hazards/races.h"
#include "hazards/shadow.h"

enum { NO_MBARRIER = -1 };

static CopyKind kind_of(const Checker *checker, const Access *access) {
    return checker->op->instruction->opcode == OP_cp_async ? COPY_SMALL
           : access->stores                                ? COPY_BULK_IN
                                                           : COPY_BULK_OUT;
}

static AccessKind access_kind_of(CopyKind kind) {
    return kind == COPY_BULK_OUT ? PLAIN_READ : PLAIN_WRITE;
}

/* A bulk copy comes in small pieces of one lane, which are joined again within each page. */
static bool is_continued_by(const Checker *checker, const PendingCopy *copy, const Access *piece) {
    return copy->kind != COPY_SMALL && copy->pc == checker->pc && copy->lanes == piece->lanes &&
           !copy->commits && copy->mbarrier == NO_MBARRIER &&
           copy->addresses[lowest_bit(copy->lanes)] + copy->bytes == piece->lowest &&
           piece->lowest % PAGE_BYTES;
}

void pending_copies_start(Checker *checker, const Access *access) {
    WarpShadow *warp_shadow = checker->warp_shadow;
    CopyKind kind = kind_of(checker, access);
    races_check_lanes(checker, access, access_kind_of(kind), epoch_pending_time(checker));
    int count = warp_shadow->copies.count;
    if (!count || !is_continued_by(checker, &warp_shadow->copies.items[count - 1], access)) {
        PendingCopy *copy = APPEND(checker->arena, warp_shadow->copies);
        copy->lanes = access->lanes;
        copy->started = checker->block->now;
        copy->mbarrier = NO_MBARRIER;
        copy->pc = checker->pc;
        copy->kind = kind;
        copy->is_in_one_page = (access->lowest ^ access->highest) < PAGE_BYTES;
        for (int first = 0; first <= highest_bit(access->lanes); first += VREG_LANES)
            INDEPENDENT_LANES for (int lane = first; lane < first + VREG_LANES; lane++)
                copy->addresses[lane] = (uint32_t)access->address[lane];
    }
    PendingCopy *last = &warp_shadow->copies.items[warp_shadow->copies.count - 1];
    last->bytes += access->bytes;
    last->segments |= checker_segments(checker, access->lowest, access->highest + access->bytes);
}

/* Loops over the epochs of the bytes that one lane copies. */
#define EACH_EPOCH(epoch, checker, copy, lane)                                                     \
    for (CopyEpochs range = epochs_of_copy(checker, copy, lane); range.slot < range.end;           \
         range.slot++)                                                                             \
        for (Epoch * (epoch) = *range.slot + range.first; (epoch) < *range.slot + range.past;      \
             (epoch)++)

typedef struct {
    Epoch *const *slot, *const *end;
    uint32_t first, past; /* cells */
} CopyEpochs;

INLINE CopyEpochs epochs_of_copy(Checker *checker, const PendingCopy *copy, int lane) {
    const ShadowPage *page = shadow_page_at(checker, SPACE_SHARED, copy->addresses[lane]);
    Epoch *const *slots = page->epochs[access_kind_of(copy->kind)];
    uint32_t offset = copy->addresses[lane] % PAGE_BYTES;
    return (CopyEpochs){.slot = slots,
                        .end = slots + (slots[0] != NULL) + (slots[1] != NULL),
                        .first = offset >> page->shift,
                        .past = (offset + copy->bytes) >> page->shift};
}

/* `copy` is one of the current warp's. Its lanes mostly have one cell each, all in one page. */
static void complete(Checker *checker, const PendingCopy *copy, Bitmask lanes) {
    LogicalTime time = copy->kind == COPY_BULK_IN ? copy->started : checker->block->now;
    const Epoch pending = epoch_of(checker, epoch_pending_time(checker), copy->pc, 0),
                done = epoch_of(checker, time, copy->pc, 0);
    const ShadowPage *page =
        shadow_page_at(checker, SPACE_SHARED, copy->addresses[lowest_bit(copy->lanes)]);
    Epoch *const *slots = page->epochs[access_kind_of(copy->kind)],
                 *only = slots[1] ? NULL : slots[0];
    const int shift = page->shift;
    if (copy->is_in_one_page && only && copy->bytes == bit(shift)) {
        EACH_BIT (lane, lanes) {
            Epoch *epoch = &only[copy->addresses[lane] % PAGE_BYTES >> shift];
            *epoch = *epoch == pending + lane ? done + lane : *epoch;
        }
        return;
    }
    EACH_BIT (lane, lanes)
        EACH_EPOCH (epoch, checker, copy, lane)
            *epoch = *epoch == pending + lane ? done + lane : *epoch;
}

/* A wait for an earlier copy to the same bytes may have completed this one with it. */
static bool is_under_way(Checker *checker, const PendingCopy *copy) {
    EACH_BIT (lane, copy->lanes)
        EACH_EPOCH (epoch, checker, copy, lane)
            if (epoch_time(checker, *epoch) == epoch_pending_time(checker))
                return true;
    return false;
}

Bitmask pending_copies_segments(Checker *checker) {
    Bitmask segments = 0;
    for (int index = 0; index < block_warps(checker->launch); index++)
        EACH (PendingCopy, copy, checker->block->warps[index].copies) {
            if ((copy->segments & ~segments) && !is_under_way(checker, copy))
                copy->segments = 0;
            segments |= copy->segments;
        }
    return segments;
}

/* Lanes that have started their copies together part company if only some of them commit. */
static void commit(Checker *checker, CopyKind kind, Bitmask lanes) {
    WarpShadow *warp_shadow = checker->warp_shadow;
    for (int i = warp_shadow->copies.count - 1; i >= 0; i--) {
        PendingCopy *copy = &warp_shadow->copies.items[i];
        if (copy->kind != kind || !(copy->lanes & lanes))
            continue;
        if (copy->lanes & ~lanes) {
            PendingCopy committing = *copy;
            committing.lanes &= lanes;
            copy->lanes &= ~lanes;
            copy = APPEND(checker->arena, warp_shadow->copies);
            *copy = committing;
        }
        copy->commits++;
    }
}

/* The copies of the current warp that a wait is for. */
typedef struct {
    CopyKind kind;
    Bitmask lanes;
    int64_t newest;   /* it leaves out so many committed groups; -1 includes uncommitted copies */
    int32_t mbarrier; /* at which they end */
} CopyWait;

static void complete_awaited(Checker *checker, CopyWait wait) {
    WarpShadow *warp_shadow = checker->warp_shadow;
    int kept = 0;
    EACH (PendingCopy, copy, warp_shadow->copies) {
        if (copy->kind == wait.kind && copy->mbarrier == wait.mbarrier &&
            copy->commits > wait.newest) {
            complete(checker, copy, copy->lanes & wait.lanes);
            copy->lanes &= ~wait.lanes;
        }
        if (copy->lanes)
            memmove(&warp_shadow->copies.items[kept++], copy, sizeof *copy);
    }
    warp_shadow->copies.count = kept;
}

void pending_copies_step(Checker *checker, Bitmask enabled) {
    const Instruction *instruction = checker->op->instruction;
    CopyWait wait = {
        .kind = COPY_BULK_OUT, .lanes = enabled, .newest = -1, .mbarrier = NO_MBARRIER};
    if (instruction->effects & ASYNC_COPY)
        wait.kind = COPY_SMALL;
    switch (instruction->opcode) {
    case OP_cp_async_commit__group:
    case OP_cp_async_bulk_commit__group: commit(checker, wait.kind, enabled); break;
    case OP_cp_async_wait__group:
    case OP_cp_async_bulk_wait__group:
        wait.newest = (int64_t)MIN(instruction->sources.items[0].value, INT16_MAX);
        complete_awaited(checker, wait);
        break;
    case OP_cp_async_wait__all:
    case OP_cp_async_mbarrier_arrive: complete_awaited(checker, wait); break;
    default: break;
    }
}

static void complete_at_mbarrier(Checker *checker, uint64_t address) {
    const Warp *warp = checker->warp;
    for (int index = 0; index < warp->grid->block_warps; index++) {
        if (!checker->block->warps[index].copies.count)
            continue;
        checker_select_warp(checker, block_warp(warp->block, index));
        complete_awaited(checker, (CopyWait){.kind = COPY_BULK_IN,
                                             .lanes = ~(Bitmask)0,
                                             .newest = -1,
                                             .mbarrier = (int32_t)address});
    }
    checker_select_warp(checker, warp);
}

/* The front end puts an mbarrier.complete_tx after each bulk copy into shared memory. */
void pending_copies_note_mbarrier(Checker *checker, const Access *access) {
    Opcode opcode = checker->op->instruction->opcode;
    if (opcode == OP_mbarrier_complete__tx) {
        checker->has_bulk_copies = true;
        EACH (PendingCopy, copy, checker->warp_shadow->copies)
            if (copy->kind == COPY_BULK_IN && copy->mbarrier == NO_MBARRIER)
                copy->mbarrier = (int32_t)access->address[lowest_bit(copy->lanes)];
    }
    if (!checker->has_bulk_copies ||
        (opcode != OP_mbarrier_test__wait && opcode != OP_mbarrier_try__wait))
        return;
    EACH_BIT (lane,
              access->lanes & warp_true_lanes(checker->warp, checker->op->results[0], false)) {
        complete_at_mbarrier(checker, access->address[lane]);
        if (access->lowest == access->highest)
            break;
    }
}
