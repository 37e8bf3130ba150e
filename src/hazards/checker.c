/* Hands each event of a run to the checks that it concerns. */
#include "hazards/checker.h"

#include "gpu/written.h"
#include "hazards/barrier_misuse.h"
#include "hazards/bounds.h"
#include "hazards/deferred_reads.h"
#include "hazards/definedness.h"
#include "hazards/findings.h"
#include "hazards/order.h"
#include "hazards/races.h"
#include "hazards/shadow.h"
#include "hazards/taints.h"

static BlockShadow *find_block(const Checker *checker, int64_t index) {
    if (checker->block && checker->block->index == index)
        return checker->block;
    EACH (BlockShadow *, block, checker->blocks)
        if ((*block)->index == index)
            return *block;
    return NULL;
}

static void note_block(void *context, const BlockEvent *event) {
    Checker *checker = context;
    int warps = block_warps(checker->launch);
    BlockShadow *block = find_block(checker, event->kind == BLOCK_STARTS ? -1 : event->block);
    if (!block) {
        *APPEND(checker->arena, checker->blocks) = block = NEW(checker->arena, BlockShadow, 1);
        block->warps = NEW(checker->arena, WarpShadow, warps);
        block->shadow = shadow_new_shared(checker);
        block->release_clocks.arena = arena_scratch(checker->arena);
    }
    checker->block = block;
    checker->warp = NULL;
    block->index = event->kind == BLOCK_STARTS ? event->block : -1;
    if (event->kind == BLOCK_LEAVES) {
        order_end_block(checker, block);
        return;
    }
    block->now = 1;
    block->last_sync = 0;
    block->barrier_pc = -1;
    block->written_segments = 0;
    for (WarpShadow *warp_shadow = block->warps; warp_shadow < block->warps + warps;
         warp_shadow++) {
        warp_shadow->last_sync = warp_shadow->arrived = warp_shadow->skipping = 0;
        warp_shadow->copies.count = warp_shadow->branch_counts.count = 0;
        memset(warp_shadow->last_store, 0, sizeof warp_shadow->last_store);
    }
    definedness_reset(checker, block);
}

void checker_select_warp(Checker *checker, const Warp *warp) {
    checker->warp = warp;
    checker->block = find_block(checker, warp->block->index);
    checker->warp_shadow = &checker->block->warps[warp->index];
}

static void note_step(void *context, const Warp *warp, const Op *op) {
    Checker *checker = context;
    if (warp != checker->warp || warp->block->index != checker->block->index)
        checker_select_warp(checker, warp);
    checker->op = op;
    checker->pc = warp->top.pc;
    bool is_plain = op->action == DO_COMPUTE || op->action == DO_BRANCH;
    if (op->predicated && checker->kernel->barriers && (op->effects & (BRANCHES | SYNCS_BLOCK)))
        barrier_misuse_note_branch(checker);
    if ((op->effects & LOADS) && (op->effects & STORES))
        races_step(checker);
    if (!checker->warp_shadow->tainted &&
        (is_plain ||
         (op->action == DO_ACCESS && !(op->effects & WARP_MATRIX) && warp->grid->independent)))
        return;
    Set enabled = warp_enabled_lanes(warp, op, warp->top.lanes);
    taints_follow(checker, enabled);
    if (is_plain)
        return;
    definedness_step(checker, enabled);
    order_step(checker, enabled);
    if (op->has_member_mask)
        barrier_misuse_check_mask(checker, enabled);
}

static void note_access(void *context, const AccessEvent *event) {
    Checker *checker = context;
    const Access *access = event->access;
    Allocation *allocation = NULL;
    if (access->space == SPACE_PARAM)
        return;
    if (access->space == SPACE_GLOBAL) {
        allocation = checker->warp->grid->last_allocation[checker->pc];
        if (!allocation_holds(allocation, access->lowest))
            allocation = memory_nearest(checker->memory, access->lowest);
    }
    bounds_check_access(checker, access);
    definedness_access(checker, access, allocation);
    if (access->space == SPACE_LOCAL)
        return;
    if (allocation && access->stores)
        checker->is_stored_to[allocation->index] = true;
    /* What the launch only reads cannot race, and most of its reads are of such arrays. */
    if (!allocation || checker->is_stored_to[allocation->index] ||
        !allocation_holds(allocation, access->highest))
        races_check_access(checker, access);
    if (access->stores && checker->kernel->barriers)
        barrier_misuse_note_store(checker, access->lanes);
}

static void note_barrier(void *context, const BarrierEvent *event) {
    Checker *checker = context;
    checker_select_warp(checker, block_warp(checker->warp->block, event->warp));
    bool is_for_block = checker->warp->arrival.expected == 0;
    order_barrier(checker, event, is_for_block);
    if (is_for_block && event->barrier == 0)
        barrier_misuse_note_event(checker, event);
}

static void note_stop(Checker *checker, const GridState *state) {
    const Instruction *instruction = &checker->kernel->code.items[state->stopped_at];
    bool is_stray = state->outcome == OUTCOME_FAULT && state->fault == FAULT_ADDRESS,
         is_stuck = state->outcome == OUTCOME_DEADLOCK &&
                    ((instruction->effects & SYNCS_BLOCK) || has_member_mask(instruction));
    if (!is_stray && !is_stuck)
        return;
    PendingFinding *pending_finding =
        findings_count(checker, is_stray ? HAZARD_BOUNDS : HAZARD_BARRIER, state->stopped_at, -1);
    if (pending_finding->finding.count == 1 ||
        (pending_finding->extent && !pending_finding->extent->is_confirmed))
        findings_describe(checker, &pending_finding->finding, "%s.", state->message.text);
    pending_finding->extent = NULL;
}

/* Where the code does not show which arrays it stores to, a run with no checks finds them. */
static FunctionalResult run_unchecked(ErrorContext *errors, const Checker *checker,
                                      const FunctionalJob *job) {
    FunctionalResult work = functional_run(errors, job);
    for (int i = 0; i < job->memory->count; i++) {
        Allocation *allocation = job->memory->allocations[i];
        checker->is_stored_to[allocation->index] =
            memchr(allocation->dirty, true, divide_up(allocation->size, SNAPSHOT_PAGE_BYTES));
    }
    return work;
}

static Checker *checker_new(ErrorContext *errors, const FunctionalJob *job) {
    const Launch *launch = job->launch;
    Arena *arena = arena_scratch(errors->arena);
    Checker *checker = NEW(arena, Checker, 1);
    int thread_bits = SCOPE_BLOCK + highest_bit((Set)volume(launch->blocks)) + 1;
    int length = job->code->length;
    *checker = (Checker){.arena = arena,
                         .results = errors->arena,
                         .launch = launch,
                         .kernel = launch->kernel,
                         .memory = job->memory,
                         .clocks = vector_clock_pool_new(arena, thread_bits),
                         .release_clocks = {.arena = arena},
                         .thread_bits = thread_bits,
                         .pc_bits = highest_bit((Set)length) + 1,
                         .is_stored_to = NEW(arena, bool, job->memory->count),
                         .lies_after = NEW(arena, bool *, length),
                         .aggregates = NEW(arena, Aggregate, length),
                         .search = path_search_start(arena, launch->kernel),
                         .branch_numbers = NEW(arena, int, length)};
    checker->extents = bounds_find_extents(checker);
    checker->observer = (Observer){.context = checker,
                                   .step = note_step,
                                   .access = note_access,
                                   .barrier = note_barrier,
                                   .block = note_block};
    races_start(checker);
    deferred_reads_start(checker);
    for (int i = 0; i < job->memory->count; i++) {
        Allocation *allocation = job->memory->allocations[i];
        if (allocation->is_heap && !allocation->written && !written_start_tracking(allocation))
            error_raise_no_memory(errors);
    }
    return checker;
}

CheckedRun hazards_find(ErrorContext *errors, const FunctionalJob *job,
                        const MemorySnapshot *before, bool skips_endless) {
    Checker *checker = checker_new(errors, job);
    Findings *findings = NEW(errors->arena, Findings, 1);
    CheckedRun checked = {.findings = findings};
    bool is_skipped = false;
    if (!bounds_find_stored_arrays(checker)) {
        checked.work = run_unchecked(errors, checker, job);
        is_skipped = skips_endless && checked.work.state.outcome == OUTCOME_LIMIT;
        if (!is_skipped && !memory_restore(job->memory, before))
            error_raise_no_memory(errors);
    }
    if (!is_skipped) {
        FunctionalJob watched = *job;
        watched.observers = &checker->observer;
        checked.work = functional_run(errors, &watched);
        note_stop(checker, &checked.work.state);
        findings_conclude(checker, findings);
        findings->is_whole = checked.work.state.outcome != OUTCOME_LIMIT;
    }
    arena_free(checker->arena);
    return checked;
}
