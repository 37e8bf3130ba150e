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
#include "hazards/past_variables.h"
#include "hazards/pending_copies.h"
#include "hazards/races.h"
#include "hazards/shadow.h"
#include "hazards/taint_runs.h"
#include "hazards/taints.h"
#include "hazards/unset_variables.h"
#include "isa/matrices.h"

static BlockShadow *find_block(const Checker *checker, int64_t index) {
    if (checker->block && checker->block->index == index)
        return checker->block;
    EACH (BlockShadow *, block, checker->blocks)
        if ((*block)->index == index)
            return *block;
    return NULL;
}

/* While any warp has a taint, all warps must report their arithmetic. So a warp gets its taints
 * only at its first step that is reported anyway, if that is soon enough. */
static void start_registers(Checker *checker, BlockShadow *block) {
    for (int index = 0; index < block_warps(checker->launch); index++) {
        WarpShadow *warp_shadow = &block->warps[index];
        taints_clear(checker, warp_shadow, ~(Bitmask)0);
        warp_shadow->is_new = !checker->unset.are_read_at_once;
        if (!warp_shadow->is_new)
            unset_variables_taint(checker, warp_shadow,
                                  first_bits((int)checker->launch->gpu->warp_size));
    }
}

static void note_block(void *context, const BlockEvent *event) {
    Checker *checker = context;
    int warps = block_warps(checker->launch);
    BlockShadow *block = find_block(checker, event->kind == BLOCK_STARTS ? -1 : event->block);
    if (!block) {
        *APPEND(checker->arena, checker->blocks) = block = NEW(checker->arena, BlockShadow, 1);
        block->warps = NEW(checker->arena, WarpShadow, warps);
        block->shadow = shadow_new_shared(checker);
        block->release_clocks.clocks.arena = arena_scratch(checker->arena);
    }
    checker->block = block;
    checker->warp = NULL;
    if (event->kind == BLOCK_LEAVES) {
        order_end_block(checker, block);
        block->index = -1;
        return;
    }
    block->index = event->block;
    block->now = 1;
    block->last_sync = block->latest_acquired = block->latest_acquired_within = 0;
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
    start_registers(checker, block);
}

void checker_select_warp(Checker *checker, const Warp *warp) {
    checker->warp = warp;
    checker->block = find_block(checker, warp->block->index);
    checker->warp_shadow = &checker->block->warps[warp->index];
    checker->first_thread = checker_warp_thread(checker, warp->index);
}

void checker_give_up(Checker *checker) {
    checker->has_given_up = true;
    checker->observer = (Observer){.context = checker, .next = checker->observer.next};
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

/* Whether a step matters only if it meets an undefined value, or through its accesses. */
static bool is_ordinary(const Warp *warp, const LoweredOp *op) {
    return op->action == DO_COMPUTE || op->action == DO_BRANCH ||
           (op->action == DO_ACCESS && !(op->effects & WARP_MATRIX) && warp->grid->independent);
}

static bool may_skip_barrier(const Checker *checker, const LoweredOp *op) {
    return op->predicated && (op->effects & (BRANCHES | SYNCS_BLOCK)) && checker->kernel->barriers;
}

static bool updates(const LoweredOp *op) {
    return (op->effects & LOADS) && (op->effects & STORES);
}

static void start_turn(Checker *checker, const Warp *warp) {
    if (checker->warp && !warp_has_instructions(checker->warp) && !checker->warp->blocked)
        taints_clear(checker, checker->warp_shadow, ~(Bitmask)0);
    checker_select_warp(checker, warp);
    if (checker->warp_shadow->is_new)
        unset_variables_taint(checker, checker->warp_shadow, warp->all_lanes);
    checker->warp_shadow->is_new = false;
}

__attribute__((noinline)) static void check_step(Checker *checker, const Warp *warp,
                                                 const LoweredOp *op) {
    if (warp != checker->warp)
        start_turn(checker, warp);
    if (may_skip_barrier(checker, op))
        barrier_misuse_note_branch(checker);
    if (updates(op))
        races_step(checker);
    if (!checker->warp_shadow->tainted && is_ordinary(warp, op))
        return;
    Bitmask enabled = warp_enabled_lanes(warp, op, warp->top.lanes);
    bool is_complete = (op->effects & WARP_MATRIX) || has_all_members(warp, op, enabled);
    if (checker->warp_shadow->tainted || !is_complete)
        taints_follow(checker, enabled, is_complete);
    if (op->action == DO_COMPUTE || op->action == DO_BRANCH)
        return;
    definedness_step(checker, enabled);
    order_step(checker, enabled);
    if (checker->warp_shadow->copies.count)
        pending_copies_step(checker, enabled);
    if (op->has_member_mask && !is_complete)
        barrier_misuse_check_mask(checker, enabled);
}

static void note_step(void *context, const Warp *warp, const LoweredOp *op) {
    Checker *checker = context;
    checker->op = op;
    checker->pc = warp->top.pc;
    if (warp != checker->warp || checker->warp_shadow->tainted || !is_ordinary(warp, op) ||
        may_skip_barrier(checker, op) || updates(op))
        check_step(checker, warp, op);
}

static int note_arithmetic(void *context, const Warp *warp, const LoweredOp *op, int count) {
    Checker *checker = context;
    if (warp != checker->warp)
        start_turn(checker, warp);
    return checker->warp_shadow->tainted ? taint_runs_follow(checker, op, count) : count;
}

void checker_follow_arithmetic(Checker *checker, bool follows) {
    checker->observer.arithmetic = follows && !checker->has_given_up ? note_arithmetic : NULL;
}

/* Whether one access loads a whole matrix, which is then either defined or not. */
static bool loads_whole_matrix(const LoweredOp *op, const Access *access) {
    return (op->effects & WARP_MATRIX) &&
           (op->instruction->opcode == OP_ldmatrix ||
            op->fragments->distinct * MAX(type_bytes(op->fragments->type), 4) <= access->bytes);
}

/* Most accesses are plain loads that need next to no check: of a written array that the launch
 * only reads, or of a tile in shared memory. Such a load gets the range of its array, so that
 * note_access can tell its later runs by their addresses alone. */
static void note_quiet_range(Checker *checker, const Access *access, const Allocation *read_only) {
    const Instruction *load = checker->op->instruction;
    const ArrayExtent *extent = checker->extents[checker->pc];
    AddressRange range = {0};
    if (load->opcode != OP_ld && !loads_whole_matrix(checker->op, access))
        return;
    if (read_only && !written_has_gaps(read_only) && !read_only->is_heap)
        range = allocation_range(read_only);
    if (access->space == SPACE_SHARED && !load->modifiers.order && !checker->roles[checker->pc])
        range.size = (uint64_t)checker->block->shared.size;
    if (extent && range.size)
        range = extent->space == access->space && extent->begin - range.address < range.size &&
                        (extent->is_confirmed || checker->sees_part)
                    ? (AddressRange){.address = extent->begin, .size = extent->size}
                    : (AddressRange){0};
    checker->quiet_ranges[checker->pc] = range;
}

__attribute__((noinline)) static void check_access(Checker *checker, const Access *access) {
    Allocation *allocation = NULL;
    if (access->space == SPACE_GLOBAL) {
        allocation = checker->warp->grid->last_allocation[checker->pc];
        if (!allocation_holds(allocation, access->lowest))
            allocation = memory_nearest(checker->memory, access->lowest);
    }
    bounds_check_access(checker, access);
    definedness_access(checker, access, allocation);
    if (access->space == SPACE_LOCAL)
        return;
    bool is_read_only = allocation && !int_map_get(&checker->stored_to, allocation->index);
    if (is_read_only && access->stores) {
        int_map_set(&checker->stored_to, allocation->index, allocation);
        memset(checker->quiet_ranges, 0, checker->kernel->code.count * sizeof(AddressRange));
        is_read_only = false;
    }
    /* What the launch only reads cannot race. */
    if (!is_read_only || !allocation_holds(allocation, access->highest))
        races_check_access(checker, access);
    if (!access->stores)
        note_quiet_range(checker, access, is_read_only ? allocation : NULL);
    else if (checker->kernel->barriers)
        barrier_misuse_note_store(checker, access->lanes);
}

static void note_access(void *context, const AccessEvent *event) {
    Checker *checker = context;
    const Access *access = event->access;
    AddressRange quiet = checker->quiet_ranges[checker->pc];
    bool is_quiet = access->lowest >= quiet.address &&
                    access->highest + access->bytes <= quiet.address + quiet.size;
    if (access->space == SPACE_PARAM || (is_quiet && access->space == SPACE_GLOBAL) ||
        (is_quiet && access->space == SPACE_SHARED && deferred_reads_add_defined(checker, access)))
        return;
    check_access(checker, access);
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
static FunctionalResult run_unchecked(ErrorContext *errors, Checker *model,
                                      const FunctionalJob *job) {
    FunctionalResult work = functional_run(errors, job);
    model->stored_to = (IntMap){.arena = model->arena};
    for (const PageState *page = job->memory->changed; page; page = page->next)
        if (!page->live)
            int_map_set(&model->stored_to, page->allocation->index, page->allocation);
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
                  .stored_to.arena = arena};
    while (block_shared_bytes(launch) > (int64_t)64 << model->segment_shift)
        model->segment_shift++;
    model->extents = bounds_find_extents(model);
    races_start(model);
    model->unset = unset_variables_find(arena, launch->kernel, job->code);
    int symbol = launch->kernel->heap;
    /* What a run frees stays unwritten, so a launch with a heap cannot be checked twice. */
    model->may_omit_releases = symbol < 0;
    Allocation *heap = symbol < 0 ? NULL : memory_nearest(job->memory, launch->addresses[symbol]);
    if (heap && !heap->written && !written_start_tracking(heap))
        error_raise_no_memory(errors);
    return model;
}

static Checker *checker_new(const Checker *model, Arena *arena, const IntMap *stored_to) {
    Checker *checker = NEW(arena, Checker, 1);
    int length = model->kernel->code.count;
    *checker = *model;
    checker->arena = checker->results = checker->release_clocks.clocks.arena =
        checker->pages.arena = checker->lock_takers.arena = arena;
    checker->clocks = vector_clock_pool_new(arena, model->thread_bits);
    checker->stored_to = int_map_copy(arena, stored_to);
    checker->quiet_ranges = NEW(arena, AddressRange, length);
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

static Observer *start_part(const void *model, Arena *arena, const IntMap *stored_to) {
    Checker *checker = checker_new(model, arena, stored_to);
    checker->sees_part = true;
    return &checker->observer;
}

static bool objects_to_part(const Observer *observer) {
    const Checker *checker = observer->context;
    return checker->needs_all_blocks || checker->has_given_up || checker->pending_findings.count;
}

static void accept_part(const Observer *observer) {
    const Checker *checker = observer->context;
    if (written_marks_commit(&checker->written) || checker->depends_on_data)
        *checker->holds_for_any_data = false;
}

static void restore_memory(ErrorContext *errors, Memory *memory, const MemorySnapshot *before) {
    if (!memory_restore(memory, before))
        error_raise_no_memory(errors);
}

static FunctionalResult run_in_order(ErrorContext *errors, Checker *model, FunctionalJob job,
                                     const MemorySnapshot *before, Findings *findings) {
    Checker *checker = checker_new(model, arena_scratch(model->arena), &model->stored_to);
    checker->results = errors->arena;
    job.observers = &checker->observer;
    past_variables_start(checker);
    FunctionalResult work = functional_run(errors, &job);
    if (checker->has_given_up) {
        arena_free(checker->arena);
        restore_memory(errors, job.memory, before);
        model->may_omit_releases = false;
        return run_in_order(errors, model, job, before, findings);
    }
    accept_part(&checker->observer);
    note_stop(checker, &work.state);
    unset_variables_report_folded(checker, &work);
    past_variables_find(errors, checker, job, before);
    findings_conclude(checker, findings);
    findings->is_whole = work.state.outcome != OUTCOME_LIMIT;
    findings->holds_for_any_data &= !findings->list.count;
    return work;
}

CheckedRun hazards_find(ErrorContext *errors, const FunctionalJob *job,
                        const MemorySnapshot *before, bool skips_endless) {
    Checker *model = study_launch(errors, job);
    Findings *findings = NEW(errors->arena, Findings, 1);
    findings->holds_for_any_data = true;
    model->holds_for_any_data = &findings->holds_for_any_data;
    CheckedRun checked = {.findings = findings};
    bool knows_stores = bounds_find_stored_arrays(model);
    /* The tries learn which arrays are stored to, so a try on one thread saves the unchecked run.
     */
    ThreadObservers parts = {.context = model,
                             .stored_to = &model->stored_to,
                             .retries_alone = !knows_stores,
                             .start = start_part,
                             .objects = objects_to_part,
                             .accept = accept_part};
    bool is_done = findings->is_whole = !unset_variables_are_folded(model) &&
                                        functional_try_observed(errors, job, &parts, &checked.work);
    if (!is_done && !knows_stores) {
        checked.work = run_unchecked(errors, model, job);
        is_done = skips_endless && checked.work.state.outcome == OUTCOME_LIMIT;
        if (!is_done)
            restore_memory(errors, job->memory, before);
    }
    if (!is_done)
        checked.work = run_in_order(errors, model, *job, before, findings);
    arena_free(model->arena);
    return checked;
}
