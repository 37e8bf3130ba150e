#include "simt/memory/access.h"

#include "simt/control/loops.h"
#include "simt/memory/transfers.h"

#include <assert.h>

INLINE void note_unchanged(const Warp *warp, const Op *op, Access *access,
                           const Footprint *footprint) {
    if (warp->grid->observers && warp->grid->observers->step)
        access->unchanged =
            op->instruction->opcode == OP_st ? find_unchanged(warp, op, access, footprint) : 0;
}

INLINE Access *add_access(Accesses *accesses, const Op *op) {
    assert(accesses->count < MAX_ACCESSES);
    Access *access = &accesses->items[accesses->count++];
    access->bytes = op->access_bytes;
    access->loads = op->effects & LOADS;
    access->stores = op->effects & STORES;
    return access;
}

static void finish_access(Warp *warp, const Op *op, const Access *access, uint64_t changed) {
    Grid *grid = warp->grid;
    grid->state.changes += changed != 0;
    if (op->polls && !changed && warp->depth)
        EACH_BIT (lane, access->lanes)
            note_poll(warp, access->address[lane], lane_value(warp, op->results[0], lane));
    tell_of_access(warp, access);
}

__attribute__((noinline)) static void access_each_memory(Warp *warp, const Op *op, Set lanes,
                                                         Accesses *accesses) {
    for (accesses->count = 0; lanes; lanes &= ~accesses->items[accesses->count - 1].lanes) {
        Access *access = add_access(accesses, op);
        if (!find_lane_by_lane(warp, op, lanes, access)) {
            accesses->count = 0;
            return;
        }
        note_unchanged(warp, op, access, &(Footprint){0});
        finish_access(warp, op, access, move_lanes(warp, op, access, (Region){0}));
    }
}

/* If this fails, so does going lane by lane, and that stops the run. */
INLINE bool claim_all(Claimant *claimant, const Op *op, const Footprint *footprint) {
    const Pattern *pattern = footprint->pattern;
    Allocation *allocation = footprint->region.allocation;
    bool stores = op->effects & STORES;
    if (!claimant || !allocation || !(stores || claimant->owners[allocation->index]))
        return true;
    if (pattern->consecutive || pattern->span == 0)
        return claim_bytes(claimant, allocation, footprint->lowest,
                           pattern->span + op->access_bytes, stores);
    EACH_BIT (lane, pattern->lanes)
        if (!claim_bytes(claimant, allocation, footprint->lowest + pattern->offsets[lane],
                         op->access_bytes, stores))
            return false;
    return true;
}

VECTORIZED static void access_lanes(Warp *warp, const Op *op, Set lanes, Accesses *accesses) {
    Footprint footprint;
    if (!find_footprint(warp, op, lanes, false, &footprint) ||
        (footprint.region.space == SPACE_PARAM && (op->effects & STORES)) ||
        !claim_all(warp->grid->claimant, op, &footprint)) {
        access_each_memory(warp, op, lanes, accesses);
        return;
    }
    Access *access = add_access(accesses, op);
    describe_access(&footprint, lanes, warp->grid->halves, access);
    note_unchanged(warp, op, access, &footprint);
    finish_access(warp, op, access,
                  op->moves_rows && !footprint.region.stride
                      ? move_rows(warp, op, access, &footprint)
                      : move_lanes(warp, op, access, footprint.region));
}

/* The commonest accesses have functions to themselves, which keep all that they need in registers.
 */
INLINE void load_words(Warp *warp, const Op *op, Set lanes, bool is_shared, int size,
                       Accesses *accesses) {
    Footprint footprint;
    if (UNLIKELY(lanes != UINT32_MAX ||
                 !find_footprint(warp, op, UINT32_MAX, is_shared, &footprint) ||
                 footprint.region.stride || !claim_all(warp->grid->claimant, op, &footprint))) {
        access_lanes(warp, op, lanes, accesses);
        return;
    }
    load_whole_rows(warp, op, size, &footprint);
    if (warp->grid->skips_descriptions)
        return;
    Access *access = add_access(accesses, op);
    describe_access(&footprint, UINT32_MAX, 1, access);
    tell_of_access(warp, access);
}

#define LOAD(name, is_shared, size)                                                                \
    VECTORIZED static void name(Warp *warp, const Op *op, Set lanes, Accesses *accesses) {         \
        load_words(warp, op, lanes, is_shared, size, accesses);                                    \
    }
LOAD(load_any_word, false, sizeof(uint32_t))
LOAD(load_any_words, false, op->access_bytes)
LOAD(load_shared_word, true, sizeof(uint32_t))
LOAD(load_shared_words, true, op->access_bytes)

VECTORIZED static void store_word(Warp *warp, const Op *op, Set lanes, Accesses *accesses) {
    Footprint footprint;
    if (UNLIKELY(lanes != UINT32_MAX || warp->grid->observers ||
                 !find_footprint(warp, op, UINT32_MAX, false, &footprint) ||
                 footprint.region.stride || footprint.region.space == SPACE_PARAM ||
                 !claim_all(warp->grid->claimant, op, &footprint))) {
        access_lanes(warp, op, lanes, accesses);
        return;
    }
    Access *access = add_access(accesses, op);
    describe_access(&footprint, UINT32_MAX, 1, access);
    if (footprint.region.allocation)
        prepare_store(warp, access, footprint.region.allocation);
    warp->grid->state.changes += store_row(footprint.pattern, lowest_byte(&footprint), 0,
                                           row_at(warp->frames, op->sources[1].low)) != 0;
}

void plan_access(Op *op) {
    const Instruction *instruction = op->instruction;
    const Form *form = &instruction->form;
    int size = type_bytes(form->type);
    op->access_bytes = (uint8_t)(size * MAX(form->vector, 1));
    op->moves_rows = size >= 4 && !(op->effects & LOADS) != !(op->effects & STORES);
    for (int i = 0; i < instruction->results.count; i++)
        op->moves_rows &= is_wide(op->results[i]) == (size == 8);
    bool loads_words = op->moves_rows && (op->effects & LOADS) && !is_volatile(form);
    bool is_shared =
        form->space == SPACE_SHARED && instruction->array < 0 && op->sources[0].high == ZERO_ROW;
    op->loads_shared = loads_words && is_shared;
    bool is_word = op->access_bytes == sizeof(uint32_t);
    if (loads_words && is_word)
        op->access = is_shared ? load_shared_word : load_any_word;
    else if (loads_words)
        op->access = is_shared ? load_shared_words : load_any_words;
    else
        op->access =
            op->moves_rows && (op->effects & STORES) && is_word ? store_word : access_lanes;
}
