/* Hands each event of a run to the checks that it concerns.
 *
 * Most launches are clean, and their blocks share no word that is written. So a launch first runs
 * on all host threads, with a checker for each. That checker finds the hazards within its thread's
 * blocks, and speculation.c proves that the threads do not meet. As soon as any checker has
 * anything to say, the launch runs again in order under a single checker. Only that run makes
 * findings, so they do not depend on the number of threads. */
#include "hazards/checker.h"

#include "hazards/barrier_misuse.h"
#include "hazards/bounds.h"
#include "hazards/deferred_reads.h"
#include "hazards/definedness.h"
#include "hazards/findings.h"
#include "hazards/order.h"
#include "hazards/races.h"
#include "hazards/shadow.h"
#include "hazards/taints.h"
#include "host/malloc_tuning.h"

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
    block->last_sync = block->latest_acquired = 0;
    block->barrier_pc = -1;
    block->written_segments = 0;
    for (WarpShadow *warp_shadow = block->warps; warp_shadow < block->warps + warps;
         warp_shadow++) {
        memset(warp_shadow->synced, 0, warps * sizeof *warp_shadow->synced);
        warp_shadow->arrived = warp_shadow->skipping = 0;
        warp_shadow->copies.count = warp_shadow->branch_counts.count = 0;
        memset(warp_shadow->last_store, 0, sizeof warp_shadow->last_store);
    }
    definedness_reset(checker, block);
}

void checker_select_warp(Checker *checker, const Warp *warp) {
    checker->warp = warp;
    checker->block = find_block(checker, warp->block->index);
    checker->warp_shadow = &checker->block->warps[warp->index];
    checker->first_thread = (ThreadId)warp->block->index << SCOPE_BLOCK | (ThreadId)warp->index
                                                                              << SCOPE_WARP;
}

/* Whether all 32 lanes of the warp run a collective, and each names them all in its mask. */
static bool has_all_members(const Warp *warp, const LoweredOp *op, Bitmask enabled) {
    if (!op->has_member_mask || enabled != UINT32_MAX || warp->grid->warp_size != VREG_LANES)
        return false;
    const VectorRegister *masks = vreg_at(warp->files, op->member_mask.low);
    uint32_t common = UINT32_MAX;
    for (int lane = 0; lane < VREG_LANES; lane++)
        common &= masks->lane[lane];
    return common == UINT32_MAX;
}

static void note_step(void *context, const Warp *warp, const LoweredOp *op) {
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
    Bitmask enabled = warp_enabled_lanes(warp, op, warp->top.lanes);
    bool is_complete = has_all_members(warp, op, enabled);
    taints_follow(checker, enabled, is_complete);
    if (is_plain)
        return;
    definedness_step(checker, enabled);
    order_step(checker, enabled);
    if (op->has_member_mask && !is_complete)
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

/* Works out what the code and the launch show. The result is the model for the checkers of runs. */
static Checker *study_launch(ErrorContext *errors, const FunctionalJob *job) {
    const Launch *launch = job->launch;
    Arena *arena = arena_scratch(errors->arena);
    Checker *model = NEW(arena, Checker, 1);
    *model =
        (Checker){.arena = arena,
                  .launch = launch,
                  .kernel = launch->kernel,
                  .memory = job->memory,
                  .thread_bits = SCOPE_BLOCK + highest_bit((Bitmask)volume(launch->blocks)) + 1,
                  .pc_bits = highest_bit((Bitmask)job->code->length) + 1,
                  .is_stored_to = NEW(arena, bool, job->memory->count)};
    while (block_shared_bytes(launch) > (int64_t)64 << model->segment_shift)
        model->segment_shift++;
    model->extents = bounds_find_extents(model);
    races_start(model);
    for (int i = 0; i < job->memory->count; i++) {
        Allocation *allocation = job->memory->allocations[i];
        if (allocation->is_heap && !allocation->written && !written_start_tracking(allocation))
            error_raise_no_memory(errors);
    }
    return model;
}

static Checker *checker_new(const Checker *model, Arena *arena, const bool *is_stored_to) {
    Checker *checker = NEW(arena, Checker, 1);
    int length = model->kernel->code.count, allocations = model->memory->count;
    *checker = *model;
    checker->arena = checker->results = checker->release_clocks.arena = arena;
    checker->clocks = vector_clock_pool_new(arena, model->thread_bits);
    checker->is_stored_to =
        memcpy(NEW(arena, bool, allocations), is_stored_to, allocations * sizeof(bool));
    checker->lies_after = NEW(arena, bool *, length);
    checker->is_update = NEW(arena, bool, length);
    checker->aggregates = NEW(arena, Aggregate, length);
    checker->search = path_search_start(arena, model->kernel);
    checker->branch_numbers = NEW(arena, int, length);
    checker->written = written_marks_new(arena, model->memory);
    checker->observer = (Observer){.context = checker,
                                   .step = note_step,
                                   .access = note_access,
                                   .barrier = note_barrier,
                                   .block = note_block};
    deferred_reads_start(checker);
    return checker;
}

static Observer *start_part(const void *model, Arena *arena, const bool *is_stored_to) {
    Checker *checker = checker_new(model, arena, is_stored_to);
    checker->sees_part = true;
    return &checker->observer;
}

static bool objects_to_part(const Observer *observer) {
    const Checker *checker = observer->context;
    return checker->needs_all_blocks || checker->pending_findings.count;
}

static void accept_part(const Observer *observer) {
    const Checker *checker = observer->context;
    written_marks_commit(&checker->written);
}

static FunctionalResult run_in_order(ErrorContext *errors, const Checker *model, FunctionalJob job,
                                     Findings *findings) {
    Checker *checker = checker_new(model, model->arena, model->is_stored_to);
    checker->results = errors->arena;
    job.observers = &checker->observer;
    FunctionalResult work = functional_run(errors, &job);
    written_marks_commit(&checker->written);
    note_stop(checker, &work.state);
    findings_conclude(checker, findings);
    findings->is_whole = work.state.outcome != OUTCOME_LIMIT;
    return work;
}

CheckedRun hazards_find(ErrorContext *errors, const FunctionalJob *job,
                        const MemorySnapshot *before, bool skips_endless) {
    malloc_tuning_keep_freed_memory();
    Checker *model = study_launch(errors, job);
    Findings *findings = NEW(errors->arena, Findings, 1);
    CheckedRun checked = {.findings = findings};
    bool knows_stores = bounds_find_stored_arrays(model);
    /* The tries learn which arrays are stored to, so a try on one thread saves the unchecked run.
     */
    ThreadObservers parts = {.context = model,
                             .is_stored_to = model->is_stored_to,
                             .retries_alone = !knows_stores,
                             .start = start_part,
                             .objects = objects_to_part,
                             .accept = accept_part};
    bool is_done = findings->is_whole = functional_try_observed(errors, job, &parts, &checked.work);
    if (!is_done && !knows_stores) {
        checked.work = run_unchecked(errors, model, job);
        is_done = skips_endless && checked.work.state.outcome == OUTCOME_LIMIT;
        if (!is_done && !memory_restore(job->memory, before))
            error_raise_no_memory(errors);
    }
    if (!is_done)
        checked.work = run_in_order(errors, model, *job, findings);
    arena_free(model->arena);
    return checked;
}
