/* Hands each event of a run to the checks that it concerns. */
#include "hazards/checker.h"

#include "gpu/written.h"

static BlockWatch *watch_of(const Checker *checker, int64_t index) {
    if (checker->block && checker->block->index == index)
        return checker->block;
    EACH (BlockWatch *, block, checker->blocks)
        if ((*block)->index == index)
            return *block;
    return NULL;
}

static void note_block(void *context, const BlockEvent *event) {
    Checker *checker = context;
    int warps = block_warps(checker->launch);
    BlockWatch *block = watch_of(checker, event->kind == BLOCK_STARTS ? -1 : event->block);
    if (!block) {
        *APPEND(checker->arena, checker->blocks) = block = NEW(checker->arena, BlockWatch, 1);
        block->warps = NEW(checker->arena, WarpWatch, warps);
        block->shadow = shared_shadow(checker);
        block->mailboxes.arena = arena_scratch(checker->arena);
    }
    checker->block = block;
    checker->warp = NULL;
    block->index = event->kind == BLOCK_STARTS ? event->block : -1;
    if (event->kind == BLOCK_LEAVES) {
        forget_order(checker, block);
        return;
    }
    block->now = 1;
    block->synced = 0;
    block->meets_at = -1;
    block->written_parts = 0;
    for (WarpWatch *watch = block->warps; watch < block->warps + warps; watch++) {
        watch->synced = watch->arrived = watch->skipping = 0;
        watch->copies.count = watch->branch_counts.count = 0;
        memset(watch->last_store, 0, sizeof watch->last_store);
    }
    definedness_reset(checker, block);
}

void attend(Checker *checker, const Warp *warp) {
    checker->warp = warp;
    checker->block = watch_of(checker, warp->block->index);
    checker->watch = &checker->block->warps[warp->index];
}

static void note_step(void *context, const Warp *warp, const Op *op) {
    Checker *checker = context;
    if (warp != checker->warp || warp->block->index != checker->block->index)
        attend(checker, warp);
    checker->op = op;
    checker->pc = warp->path.pc;
    bool is_plain = op->action == DO_COMPUTE || op->action == DO_BRANCH;
    if (op->guarded && checker->kernel->barriers && (op->effects & (BRANCHES | SYNCS_BLOCK)))
        meetings_note_branch(checker);
    if ((op->effects & LOADS) && (op->effects & STORES))
        races_step(checker);
    if (!checker->watch->tainted &&
        (is_plain ||
         (op->action == DO_ACCESS && !(op->effects & WHOLE_WARP) && warp->grid->independent)))
        return;
    Set enabled = enabled_lanes(warp, op, warp->path.lanes);
    taints_follow(checker, enabled);
    if (is_plain)
        return;
    definedness_step(checker, enabled);
    order_step(checker, enabled);
    if (op->has_members)
        check_members(checker, enabled);
}

static void note_access(void *context, const AccessEvent *event) {
    Checker *checker = context;
    const Access *access = event->access;
    Allocation *allocation = NULL;
    if (access->space == SPACE_PARAM)
        return;
    if (access->space == SPACE_GLOBAL) {
        allocation = checker->warp->grid->recent[checker->pc];
        if (!allocation_holds(allocation, access->lowest))
            allocation = memory_nearest(checker->memory, access->lowest);
    }
    check_extent(checker, access);
    definedness_access(checker, access, allocation);
    if (access->space == SPACE_LOCAL)
        return;
    if (allocation && access->stores)
        checker->is_stored_to[allocation->index] = true;
    /* What the launch only reads cannot race, and that is most of what it reads. */
    if (!allocation || checker->is_stored_to[allocation->index] ||
        !allocation_holds(allocation, access->highest))
        check_races(checker, access);
    if (access->stores && checker->kernel->barriers)
        check_skippers(checker, access->lanes);
}

static void note_barrier(void *context, const BarrierEvent *event) {
    Checker *checker = context;
    attend(checker, block_warp(checker->warp->block, event->warp));
    bool is_for_block = checker->warp->arrival.expected == 0;
    order_barrier(checker, event, is_for_block);
    if (is_for_block && event->barrier == 0)
        check_meeting(checker, event);
}

static void note_stop(Checker *checker, const GridState *state) {
    const Instruction *instruction = &checker->kernel->code.items[state->stopped_at];
    bool is_stray = state->outcome == OUTCOME_FAULT && state->fault == FAULT_ADDRESS,
         is_stuck = state->outcome == OUTCOME_DEADLOCK &&
                    ((instruction->effects & SYNCS_BLOCK) || has_members(instruction));
    if (!is_stray && !is_stuck)
        return;
    Suspicion *suspicion =
        findings_suspect(checker, is_stray ? HAZARD_BOUNDS : HAZARD_BARRIER, state->stopped_at, -1);
    if (suspicion->finding.count == 1 || (suspicion->extent && !suspicion->extent->is_confirmed))
        describe(checker, &suspicion->finding, "%s.", state->message.text);
    suspicion->extent = NULL;
}

/* Where the code does not show what it stores to, a run with no checks does. */
static Work try_out(Loader *loader, const Checker *checker, const ValuesJob *job) {
    Work work = values_run(loader, job);
    for (int i = 0; i < job->memory->count; i++) {
        Allocation *allocation = job->memory->allocations[i];
        checker->is_stored_to[allocation->index] =
            memchr(allocation->dirty, true, divide_up(allocation->size, FORK_PAGE_BYTES));
    }
    return work;
}

static Checker *checker_new(Loader *loader, const ValuesJob *job) {
    const Launch *launch = job->launch;
    Arena *arena = arena_scratch(loader->arena);
    Checker *checker = NEW(arena, Checker, 1);
    int thread_bits = SCOPE_BLOCK + highest_bit((Set)volume(launch->blocks)) + 1;
    int length = job->code->length;
    *checker = (Checker){.arena = arena,
                         .results = loader->arena,
                         .launch = launch,
                         .kernel = launch->kernel,
                         .memory = job->memory,
                         .clocks = clocks_new(arena, thread_bits),
                         .mailboxes = {.arena = arena},
                         .thread_bits = thread_bits,
                         .pc_bits = highest_bit((Set)length) + 1,
                         .is_stored_to = NEW(arena, bool, job->memory->count),
                         .lies_after = NEW(arena, bool *, length),
                         .aggregates = NEW(arena, Aggregate, length),
                         .search = paths_start(arena, launch->kernel),
                         .branch_numbers = NEW(arena, int, length)};
    checker->extents = find_extents(checker);
    checker->observer = (Observer){checker, .step = note_step, .access = note_access,
                                   .barrier = note_barrier, .block = note_block};
    races_start(checker);
    start_deferral(checker);
    for (int i = 0; i < job->memory->count; i++) {
        Allocation *allocation = job->memory->allocations[i];
        if (allocation->is_heap && !allocation->written && !start_unwritten(allocation))
            fail_for_memory(loader);
    }
    return checker;
}

Checked find_hazards(Loader *loader, const ValuesJob *job, const Fork *before, bool skips_endless) {
    Checker *checker = checker_new(loader, job);
    Findings *findings = NEW(loader->arena, Findings, 1);
    Checked checked = {.findings = findings};
    bool is_skipped = false;
    if (!find_targets(checker)) {
        checked.work = try_out(loader, checker, job);
        is_skipped = skips_endless && checked.work.state.outcome == OUTCOME_LIMIT;
        if (!is_skipped && !memory_restore(job->memory, before))
            fail_for_memory(loader);
    }
    if (!is_skipped) {
        ValuesJob watched = *job;
        watched.observers = &checker->observer;
        checked.work = values_run(loader, &watched);
        note_stop(checker, &checked.work.state);
        findings_conclude(checker, findings);
        findings->is_whole = checked.work.state.outcome != OUTCOME_LIMIT;
    }
    arena_free(checker->arena);
    return checked;
}
