/* The warps of a block take turns. Each warp runs until it reaches a barrier or its end, which
 * keeps its registers in the host's cache.
 *
 * A warp that spins while it waits for another warp would reach neither. So a warp also yields
 * after a few polls (atomics or volatile loads) during which memory has not changed, and in any
 * case after WARP_QUANTUM instructions. When the whole block has made many such futile polls, it
 * yields to other blocks. A wrong guess costs only time, since any order is one that a GPU could
 * take. */
#include "functional/block_runner.h"

#include "simt/control/delay_loops.h"
#include "simt/execute_inline.h"

enum {
    WARP_QUANTUM = 1 << 16, /* the most instructions in one turn of a warp */
    WARP_FUTILE_POLLS = 8,
    BLOCK_FUTILE_POLLS = 2 * WARP_FUTILE_POLLS, /* for each warp of the block */
    /* A block also yields after this many polls of global memory, even if memory changes. */
    BLOCK_GLOBAL_POLLS = 1 << 16,
    /* A block also yields after this many instructions that change no memory. */
    BLOCK_QUIET_INSTRUCTIONS = 1 << 25,
    /* The instructions between two returns to the caller, which then reports progress. */
    PROGRESS_INTERVAL = 1 << 20,
    /* There is no clock, so %clock counts the block's instructions, at about the pace of a full
     * SM. */
    CYCLES_PER_INSTRUCTION = 16,
};

void block_runner_start(BlockRunner *runner, Arena *arena, const FunctionalJob *job) {
    *runner = (BlockRunner){
        .grid = grid_plan(job->memory, job->code, job->launch),
        .counts = arena_take_aligned(arena, job->code->length + 4, sizeof(InstructionCount)),
        .budget = job->launch->max_instructions,
        .parts = job->profile ? job->profile->parts : 0,
        .profiler = job->profile ? profiler_new(arena, job->profile, job->code) : NULL};
    runner->grid.observers = job->observers;
    if (job->records_touches)
        runner->touches = touch_recorder_new(arena, job->launch->kernel, &runner->grid.observers);
    runner->grid.skips_descriptions = !runner->grid.observers && !(runner->parts & PROFILE_DEMAND);
    runner->grid.reductions_progress = true;
    runner->grid.warp_stride = sizeof(Warp);
    grid_bind(&runner->grid, arena);
}

ResidentBlock *resident_block_new(BlockRunner *runner, Arena *arena) {
    Grid *grid = &runner->grid;
    ResidentBlock *resident = NEW(arena, ResidentBlock, 1);
    resident->profiler = runner->profiler;
    Warp *warps = NEW(arena, Warp, grid->block_warps);
    block_attach(&resident->block, grid, warps,
                 arena_take_aligned(arena, block_data_bytes(grid), 1));
    for (int i = 0; i < grid->block_warps; i++)
        warp_attach(&warps[i], &resident->block, i,
                    arena_take_aligned(arena, warp_register_bytes(grid), 1),
                    arena_take(arena, warp_data_bytes(grid), 1));
    return resident;
}

void resident_block_start(ResidentBlock *resident, int64_t block) {
    Grid *grid = resident->block.grid;
    memset(resident->issued, 0, grid->block_warps * sizeof *resident->issued);
    resident->all_issued = resident->slept = grid->state.now = 0;
    if (resident->profiler)
        resident->profile = profiler_start_block(resident->profiler, grid->launch, block);
    block_start(&resident->block, block, (int)(block % grid->launch->gpu->sms));
}

void resident_block_retire(const ResidentBlock *resident, BlockWork *ranges) {
    const Block *block = &resident->block;
    const Grid *grid = block->grid;
    BlockWork *range = &ranges[block->index >> block_range_shift(volume(grid->launch->blocks))];
    int64_t longest = 0;
    for (int i = 0; i < grid->block_warps; i++)
        longest = MAX(longest, resident->issued[i]);
    range->instructions += resident->all_issued;
    range->longest += longest;
    NOTIFY(grid->observers, block,
           &(BlockEvent){.kind = BLOCK_LEAVES,
                         .cycle = grid->state.now,
                         .block = block->index,
                         .sm = block->sm});
}

/* Resets the counts that run since the last change of memory, if memory has changed again. */
static void note_changes(const Grid *grid, SpinCounters *spin) {
    if (spin->progress_events != grid->state.progress_events)
        *spin = (SpinCounters){.progress_events = grid->state.progress_events,
                               .global_polls = spin->global_polls};
}

static bool should_yield_after_poll(const BlockRunner *runner, int pc, const Accesses *accesses,
                                    SpinCounters *spin) {
    bool is_global = accesses->count && accesses->items[0].space == SPACE_GLOBAL;
    note_changes(&runner->grid, spin);
    spin->global_polls += is_global;
    if (is_global && runner->polls && runner->polls->rounds)
        poll_watch_note(runner->polls, runner->grid.memory, pc, accesses->items);
    return ++spin->futile_polls % WARP_FUTILE_POLLS == 0;
}

/* Runs up to `most` straight-line ops, without the checks of warp_execute: unpredicated arithmetic
 * and, if nobody wants their addresses, plain loads and stores. Returns how many ops it ran. */
INLINE int64_t run_straight_line(BlockRunner *runner, Fingerprint *fingerprint, Warp *warp,
                                 const Observer *observers, int64_t most) {
    const Grid *grid = &runner->grid;
    const LoweredOp *ops = grid->code.ops, *first = ops + warp->top.pc, *op = first,
                    *end = first + MIN(most, grid->code.length - warp->top.pc);
    InstructionCount *count = &runner->counts[warp->top.pc];
    Accesses unseen;
    while (op < end) {
        if (op->alu_run && observers && observers->arithmetic) {
            warp->top.pc = (int)(op - ops);
            int length = observers->arithmetic(observers->context, warp, op,
                                               (int)MIN(op->alu_run, end - op));
            if (!length)
                break;
            execute_alu_run(warp, op, length);
            op += length;
        } else if (op->alu_run) {
            /* One op at a time lets the host fetch the next without waiting for this one. */
            execute_alu_run(warp, op++, 1);
        } else if (op->is_straight_line && !observers && grid->skips_descriptions) {
            warp->top.pc = (int)(op - ops);
            if (fingerprint)
                fingerprint_add_register(fingerprint, warp, op->sources[0], warp->top.lanes);
            execute_straight_line_access(warp, op++, &unseen);
            if (fingerprint)
                fingerprint_add_array(fingerprint, grid, warp->top.pc);
            if (UNLIKELY(grid->state.outcome))
                break;
        } else {
            break;
        }
    }
    warp->top.pc = (int)(op - ops);
    const int threads = count_bits(warp->top.lanes);
    for (const InstructionCount *last = count + (op - first); count < last; count++) {
        count->issued++;
        count->threads += threads;
    }
    return op - first;
}

/* Gives the warp one turn of up to `most` instructions, and returns how many it issued. */
INLINE int64_t run_warp(BlockRunner *runner, ResidentBlock *resident, Warp *warp,
                        const Observer *observers, ProfileParts parts, int64_t most,
                        SpinCounters *spin) {
    Grid *grid = &runner->grid;
    const LoweredOp *ops = grid->code.ops;
    InstructionCount *counts = runner->counts;
    const int end = grid->code.length;
    RangeProfile *profile = resident->profile;
    Fingerprint *fingerprint = parts & PROFILE_FINGERPRINT ? &profile->fingerprint : NULL;
    Accesses accesses;
    for (int64_t issued = 1;; issued++) {
        /* At least one call of warp_execute follows the straight-line ops, so the checks at the end
         * of this loop always run. */
        if (ops[warp->top.pc].is_straight_line && !warp->depth && grid->slices == 1) {
            issued += run_straight_line(runner, fingerprint, warp, observers, most - issued);
            if (UNLIKELY(grid->state.outcome))
                return issued - 1;
        }
        const SimtEntry top = warp->top;
        const LoweredOp *op = &ops[top.pc];
        if (UNLIKELY(op->reads_clock)) {
            grid->state.now =
                (resident->all_issued + issued) * CYCLES_PER_INSTRUCTION + resident->slept;
            /* Reading the clock counts as a change of the grid, but it ends no wait, so it must not
             * reset the spin counters. */
            spin->progress_events++;
            runner->clock_reads++;
        }
        NOTIFY(observers, step, warp, op);
        Bitmask steering = fingerprint && op->action > DO_COMPUTE && op->action != DO_BRANCH
                               ? warp_enabled_lanes(warp, op, top.lanes)
                               : 0;
        if (steering)
            fingerprint_add_operands(fingerprint, warp, op, steering);
        StepResult step = warp_execute(warp, op, &accesses);
        counts[top.pc].issued++;
        counts[top.pc].threads += count_bits(op->effects & BRANCHES ? top.lanes : step.enabled);
        if (profile && op->predicated)
            profile->path = hash_mix(profile->path, step.enabled);
        if (steering)
            fingerprint_add_array(fingerprint, grid, top.pc);
        if ((parts & PROFILE_DEMAND) && (op->action == DO_ACCESS || (op->effects & MEMORY_REQUEST)))
            profiler_add_demand(runner->profiler, profile, warp, op, step.enabled, &accesses,
                                resident->issued[warp->index] + issued);
        if (UNLIKELY(op->ends_delay_loop))
            resident->slept +=
                delay_loop_wake_time(warp, op, step.enabled, false) - grid->state.now;
        if (UNLIKELY(step.spins)) {
            note_changes(grid, spin);
            spin->futile_polls += (int64_t)BLOCK_FUTILE_POLLS;
            return issued;
        }
        if (UNLIKELY(op->polls) && should_yield_after_poll(runner, top.pc, &accesses, spin))
            return issued;
        if (UNLIKELY(issued == most || warp->blocked || warp->top.pc == end || grid->state.outcome))
            return issued;
    }
}

INLINE TurnEnd run_block(BlockRunner *runner, ResidentBlock *resident, const Observer *observers,
                         ProfileParts parts, SpinCounters *spin) {
    Block *block = &resident->block;
    const Grid *grid = &runner->grid;
    for (int64_t pause = resident->all_issued + PROGRESS_INTERVAL; block->running;) {
        EACH_BIT (index, block->running) {
            Warp *warp = block_warp(block, index);
            if (runner->budget == 0)
                warp_stop_at_limit(warp);
            if (grid->state.outcome)
                return TURN_STOPPED;
            int64_t issued = run_warp(runner, resident, warp, observers, parts,
                                      MIN(runner->budget, WARP_QUANTUM), spin);
            runner->budget -= issued;
            resident->issued[index] += issued;
            resident->all_issued += issued;
            note_changes(grid, spin);
            spin->quiet_instructions += issued;
            if (!grid->state.outcome && (warp->blocked || !warp_has_instructions(warp)))
                barrier_warp_stops(warp);
        }
        if (grid->state.outcome || !block->running)
            break;
        if (spin->futile_polls >= (int64_t)BLOCK_FUTILE_POLLS * grid->block_warps ||
            spin->global_polls >= BLOCK_GLOBAL_POLLS ||
            spin->quiet_instructions >= BLOCK_QUIET_INSTRUCTIONS)
            return TURN_WAITS;
        if (resident->all_issued >= pause)
            return TURN_PAUSED;
    }
    return grid->state.outcome ? TURN_STOPPED : TURN_FINISHED;
}

/* The loop is compiled three times, so that the two common jobs test for nothing that they lack. */
#define RUN_BLOCK(name, observers, parts)                                                          \
    VECTORIZED static TurnEnd name(BlockRunner *runner, ResidentBlock *resident,                   \
                                   SpinCounters *spin) {                                           \
        return run_block(runner, resident, observers, parts, spin);                                \
    }
RUN_BLOCK(run_for_values, NULL, 0)
RUN_BLOCK(run_for_fingerprint, NULL, PROFILE_FINGERPRINT)
RUN_BLOCK(run_for_any_job, runner->grid.observers, runner->parts)

TurnEnd block_runner_run(BlockRunner *runner, ResidentBlock *resident, SpinCounters *spin) {
    if (runner->grid.observers || (runner->parts & ~PROFILE_FINGERPRINT))
        return run_for_any_job(runner, resident, spin);
    return (runner->parts ? run_for_fingerprint : run_for_values)(runner, resident, spin);
}
