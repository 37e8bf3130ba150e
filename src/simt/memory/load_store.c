#include "simt/memory/load_store.h"

#include "simt/control/spin_detection.h"
#include "simt/memory/reduction_log.h"
#include "simt/memory/transfers.h"

#include <assert.h>

/* Finds the silent stores, but only if an observer of steps (the hazard checker) wants them. */
INLINE void note_unchanged(const Warp *warp, const LoweredOp *op, Access *access,
                           const Footprint *footprint) {
    if (warp->grid->observers && warp->grid->observers->step)
        access->unchanged = op->instruction->opcode == OP_st
                                ? transfer_silent_stores(warp, op, access, footprint)
                                : 0;
}

INLINE Access *add_access(Accesses *accesses, const LoweredOp *op) {
    assert(accesses->count < MAX_ACCESSES);
    Access *access = &accesses->items[accesses->count++];
    access->bytes = op->access_bytes;
    access->loads = op->effects & LOADS;
    access->stores = op->effects & STORES;
    return access;
}

static void finish_access(Warp *warp, const LoweredOp *op, const Access *access, uint64_t changed) {
    Grid *grid = warp->grid;
    changed |= op->is_reduction && grid->reductions_progress;
    grid->state.progress_events += changed != 0;
    if (op->polls && !changed && warp->depth)
        EACH_BIT (lane, access->lanes)
            spin_note_poll(warp, access->address[lane], warp_read_lane(warp, op->results[0], lane));
    access_notify(warp, access);
}

/* The slow path: checks each lane by itself, and makes one Access for each state space in use. */
__attribute__((noinline)) static void access_each_memory(Warp *warp, const LoweredOp *op,
                                                         Bitmask lanes, Accesses *accesses) {
    for (accesses->count = 0; lanes; lanes &= ~accesses->items[accesses->count - 1].lanes) {
        Access *access = add_access(accesses, op);
        if (!access_resolve_each_lane(warp, op, lanes, access)) {
            accesses->count = 0;
            return;
        }
        note_unchanged(warp, op, access, &(Footprint){0});
        finish_access(warp, op, access, transfer_each_lane(warp, op, access, &(Footprint){0}));
    }
}

/* Makes one claim for each run of lanes whose bytes touch. */
static bool claim_runs(OwnershipWorker *owner, const LoweredOp *op, const Footprint *footprint,
                       ClaimKind kind) {
    for (Bitmask lanes = footprint->pattern->lanes; lanes;) {
        AddressRange run = access_take_run(footprint->pattern->offsets, &lanes, op->access_bytes);
        if (!ownership_claim(owner, footprint->region.allocation, footprint->lowest + run.address,
                             (int64_t)run.size, kind))
            return false;
    }
    return true;
}

/* When blocks run on several host threads, claims the bytes for this thread. If the claim fails, it
 * fails again on the slow path, which then stops the run. */
INLINE bool claim_all(OwnershipWorker *owner, const LoweredOp *op, const Footprint *footprint,
                      ClaimKind kind) {
    const AddressPattern *pattern = footprint->pattern;
    Allocation *allocation = footprint->region.allocation;
    if (!owner || !allocation || (kind == CLAIM_LOAD && !allocation->owners))
        return true;
    if (pattern->consecutive || pattern->span == 0)
        return ownership_claim(owner, allocation, footprint->lowest,
                               pattern->span + op->access_bytes, kind);
    return claim_runs(owner, op, footprint, kind);
}

INLINE ClaimKind claim_kind(const Warp *warp, const LoweredOp *op, const Footprint *footprint) {
    if (op->is_reduction && reduction_log_has_room(warp->grid->reductions) &&
        footprint->region.allocation)
        return CLAIM_REDUCTION;
    return op->effects & STORES ? CLAIM_STORE : CLAIM_LOAD;
}

/* The general path, for any instruction and any active mask. */
VECTORIZED static void access_lanes(Warp *warp, const LoweredOp *op, Bitmask lanes,
                                    Accesses *accesses) {
    Footprint footprint;
    if (!footprint_find(warp, op, lanes, &footprint) ||
        (footprint.region.space == SPACE_PARAM && (op->effects & STORES)) ||
        !claim_all(warp->grid->owner, op, &footprint, claim_kind(warp, op, &footprint))) {
        access_each_memory(warp, op, lanes, accesses);
        return;
    }
    Access *access = add_access(accesses, op);
    footprint_describe(&footprint, lanes, warp->grid->slices, access);
    note_unchanged(warp, op, access, &footprint);
    uint64_t changed = 0;
    if (op->moves_vregs && !footprint.region.stride)
        changed = transfer_vregs(warp, op, access, &footprint);
    else if (claim_kind(warp, op, &footprint) == CLAIM_REDUCTION)
        reduction_log_add(warp->grid->reductions, warp, op, &footprint);
    else
        changed = transfer_each_lane(warp, op, access, &footprint);
    finish_access(warp, op, access, changed);
}

VECTORIZED static void describe_load(Warp *warp, const LoweredOp *op, StateSpace space,
                                     uint64_t lowest, Accesses *accesses) {
    const AddressPattern *pattern = &warp->grid->patterns[op->access_number];
    Access *access = add_access(accesses, op);
    footprint_describe(&(Footprint){.pattern = pattern, .lowest = lowest, .region.space = space},
                       pattern->lanes, 1, access);
    access->unchanged = 0;
    access_notify(warp, access);
}

/* A plain load by a warp of up to 32 lanes, with any active mask and any addresses. */
VECTORIZED static void load_lanes(Warp *warp, const LoweredOp *op, Bitmask lanes,
                                  Accesses *accesses) {
    Footprint footprint;
    if (UNLIKELY(warp->grid->slices > 1 || !footprint_find(warp, op, (uint32_t)lanes, &footprint) ||
                 footprint.region.stride ||
                 !claim_all(warp->grid->owner, op, &footprint, CLAIM_LOAD))) {
        access_lanes(warp, op, lanes, accesses);
        return;
    }
    transfer_load_words(warp, op, (uint32_t)lanes, op->access_bytes, &footprint);
    if (!warp->grid->skips_descriptions)
        describe_load(warp, op, footprint.region.space, footprint.lowest, accesses);
}

/* Plain loads by a full warp that repeat their pattern are the commonest accesses. Each kind gets a
 * function of its own, which can keep all that it needs in the host's registers. */
INLINE void load_words(Warp *warp, const LoweredOp *op, Bitmask lanes, bool is_shared, int size,
                       Accesses *accesses) {
    const AddressPattern *pattern = &warp->grid->patterns[op->access_number];
    PatternMatch *match = pattern_match_of(warp, op);
    uint64_t first = is_shared ? vreg_at(warp->files, op->sources[0].low)->lane[0]
                               : warp_read_lane(warp, op->sources[0], 0);
    bool matches =
        lanes == UINT32_MAX && ((match->warp == warp && match->pattern == pattern->number) ||
                                pattern_matches(warp, op, UINT32_MAX, first, !is_shared, pattern));
    match->warp = matches && op->keeps_base ? warp : NULL;
    match->pattern = pattern->number;
    Footprint footprint;
    if (UNLIKELY(!matches || !footprint_place(warp, op, pattern, first, is_shared, &footprint) ||
                 footprint.region.stride ||
                 !claim_all(warp->grid->owner, op, &footprint, CLAIM_LOAD))) {
        load_lanes(warp, op, lanes, accesses);
        return;
    }
    transfer_load_words(warp, op, UINT32_MAX, size, &footprint);
    if (!warp->grid->skips_descriptions)
        describe_load(warp, op, footprint.region.space, footprint.lowest, accesses);
}

#define LOAD(name, is_shared, size)                                                                \
    VECTORIZED static void name(Warp *warp, const LoweredOp *op, Bitmask lanes,                    \
                                Accesses *accesses) {                                              \
        load_words(warp, op, lanes, is_shared, size, accesses);                                    \
    }
LOAD(load_any_word, false, sizeof(uint32_t))
LOAD(load_any_words, false, op->access_bytes)
LOAD(load_shared_word, true, sizeof(uint32_t))
LOAD(load_shared_words, true, op->access_bytes)

VECTORIZED static void store_word(Warp *warp, const LoweredOp *op, Bitmask lanes,
                                  Accesses *accesses) {
    Footprint footprint;
    if (UNLIKELY(lanes != UINT32_MAX || warp->grid->observers ||
                 !footprint_find(warp, op, UINT32_MAX, &footprint) || footprint.region.stride ||
                 footprint.region.space == SPACE_PARAM ||
                 !claim_all(warp->grid->owner, op, &footprint, CLAIM_STORE))) {
        access_lanes(warp, op, lanes, accesses);
        return;
    }
    Allocation *array = footprint.region.allocation;
    if (!warp->grid->skips_descriptions || footprint.pattern->span > SNAPSHOT_PAGE_BYTES) {
        Access *access = add_access(accesses, op);
        footprint_describe(&footprint, UINT32_MAX, 1, access);
        if (array)
            transfer_prepare_store(warp, access, array);
    } else if (array) {
        memory_will_write(warp->grid->memory, array, footprint.lowest);
        memory_will_write(warp->grid->memory, array, footprint.lowest + footprint.pattern->span);
    }
    warp->grid->state.progress_events +=
        transfer_store_vreg(footprint.pattern, footprint_lowest_byte(&footprint), 0,
                            vreg_at(warp->files, op->sources[1].low)) != 0;
}

/* Whether the op is a plain load of whole vector registers, which load_words runs. */
static bool loads_words(const LoweredOp *op) {
    return op->moves_vregs && (op->effects & LOADS) && !is_volatile(&op->instruction->modifiers);
}

void access_plan(LoweredOp *op) {
    const Instruction *instruction = op->instruction;
    const Modifiers *modifiers = &instruction->modifiers;
    int size = type_bytes(modifiers->type);
    op->access_bytes = (uint8_t)(size * MAX(modifiers->vector, 1));
    op->moves_vregs = size >= 4 && !(op->effects & LOADS) != !(op->effects & STORES);
    for (int i = 0; i < instruction->results.count; i++)
        op->moves_vregs &= vreg_is_wide(op->results[i]) == (size == 8);
    bool is_shared = modifiers->space == SPACE_SHARED && instruction->indexed_symbol < 0 &&
                     op->sources[0].high == ZERO_VREG;
    op->loads_shared = loads_words(op) && is_shared;
    bool is_word = op->access_bytes == sizeof(uint32_t);
    if (loads_words(op) && is_word)
        op->access = is_shared ? load_shared_word : load_any_word;
    else if (loads_words(op))
        op->access = is_shared ? load_shared_words : load_any_words;
    else
        op->access =
            op->moves_vregs && (op->effects & STORES) && is_word ? store_word : access_lanes;
}

static bool overwrites(const LoweredOp *op, VregPair base) {
    for (int i = 0; i < op->instruction->results.count; i++) {
        VregPair result = op->results[i];
        if (result.low == base.low || result.low == base.high ||
            (vreg_is_wide(result) && (result.high == base.low || result.high == base.high)))
            return true;
    }
    return false;
}

/* Returns the next load of the same kind in the straight line that finds the same values in the
 * same address register, or null. */
static LoweredOp *next_load_from_base(LoweredOp *load) {
    enum { MAX_LOOK_AHEAD = 64 };
    VregPair base = load->sources[0];
    for (LoweredOp *op = load + 1; op->is_straight_line && op - load < MAX_LOOK_AHEAD; op++) {
        bool is_lost = overwrites(op - 1, base);
        for (int i = 0; i < op->micro_op_count; i++)
            is_lost |= overwrites(&op->micro_ops[i], base);
        if (is_lost)
            break;
        if (op->action == DO_ACCESS && op->access == load->access &&
            op->access_bytes == load->access_bytes && op->instruction->indexed_symbol < 0 &&
            op->sources[0].low == base.low && op->sources[0].high == base.high)
            return op;
    }
    return NULL;
}

void access_assign_patterns(LoweredCode *code) {
    for (LoweredOp *op = code->ops; op < code->ops + code->length; op++) {
        if (op->action != DO_ACCESS)
            continue;
        op->is_reduction = reduction_is_loggable(code, (int)(op - code->ops));
        if (op->access_number < 0)
            op->access_number = code->accesses++;
        LoweredOp *next =
            op->is_straight_line && loads_words(op) && op->instruction->indexed_symbol < 0
                ? next_load_from_base(op)
                : NULL;
        op->keeps_base = next != NULL;
        if (next)
            next->access_number = op->access_number;
    }
}
