/* A block's warps take turns. Each runs until it comes to a barrier or to its end, which keeps its
 * registers in the host's cache.
 *
 * A warp that waits in a loop for another would never do that. So it also gives way after a few
 * polls (atomics, volatile loads) during which memory has not changed, and in any case after a
 * while. When the whole block has polled in vain many times, it gives way to other blocks. A wrong
 * guess costs only time, since any order is one that a GPU could take. */
#include "functional/block_runner.h"

#include "simt/execute_inline.h"

enum {
    WARP_TURN = 1 << 16, /* instructions */
    WARP_VAIN_POLLS = 8,
    BLOCK_VAIN_POLLS = 2 * WARP_VAIN_POLLS, /* for each of its warps */
    BLOCK_GLOBAL_POLLS = 1 << 16,
    BLOCK_QUIET = 1 << 25,
    PAUSE = 1 << 20,
    /* %clock counts a block's own instructions, at about the pace of a full SM. */
    CYCLES_FOR_INSTRUCTION = 16,
};

void block_runner_start(BlockRunner *runner, Arena *arena, const FunctionalJob *job) {
    *runner =
        (BlockRunner){grid_plan(job->memory, job->code, job->launch),
                      arena_take_aligned(arena, job->code->length + 4, sizeof(InstructionCount)),
                      job->launch->max_instructions};
    runner->grid.observers = job->observers;
    runner->grid.skips_descriptions = !job->observers;
    runner->grid.warp_stride = sizeof(Warp);
    grid_bind(&runner->grid, arena);
}

ResidentBlock *resident_block_new(BlockRunner *runner, Arena *arena) {
    Grid *grid = &runner->grid;
    ResidentBlock *residence = NEW(arena, ResidentBlock, 1);
    Warp *warps = NEW(arena, Warp, grid->block_warps);
    block_attach(&residence->block, grid, warps,
                 arena_take_aligned(arena, block_data_bytes(grid), 1));
    for (int i = 0; i < grid->block_warps; i++)
        warp_attach(&warps[i], &residence->block, i,
                    arena_take_aligned(arena, warp_register_bytes(grid), 1),
                    arena_take(arena, warp_data_bytes(grid), 1));
    return residence;
}

void resident_block_start(ResidentBlock *residence, int64_t block) {
    Grid *grid = residence->block.grid;
    memset(residence->issued, 0, grid->block_warps * sizeof *residence->issued);
    residence->all_issued = grid->state.now = 0;
    block_start(&residence->block, block, (int)(block % grid->launch->gpu->sms));
}

void resident_block_retire(const ResidentBlock *residence, BlockWork *ranges) {
    const Block *block = &residence->block;
    const Grid *grid = block->grid;
    BlockWork *range = &ranges[block->index >> block_range_shift(volume(grid->launch->blocks))];
    int64_t longest = 0;
    for (int i = 0; i < grid->block_warps; i++)
        longest = MAX(longest, residence->issued[i]);
    range->instructions += residence->all_issued;
    range->longest += longest;
    NOTIFY(grid->observers, block,
           &(BlockEvent){BLOCK_LEAVES, grid->state.now, block->index, block->sm});
}

static void note_changes(const Grid *grid, SpinCounters *patience) {
    if (patience->changes != grid->state.changes)
        *patience = (SpinCounters){grid->state.changes, .global_polls = patience->global_polls};
}

static bool polls_in_vain(const Grid *grid, const Accesses *accesses, SpinCounters *patience) {
    note_changes(grid, patience);
    patience->global_polls += accesses->count && accesses->items[0].space == SPACE_GLOBAL;
    return ++patience->futile_polls % WARP_VAIN_POLLS == 0;
}

/* Runs up to `most` ops that need none of what `execute` looks at: straight arithmetic and, if
 * nobody watches, plain loads and stores. Returns how many. */
INLINE int64_t run_flowing(BlockRunner *runner, Warp *warp, int64_t most) {
    const Grid *grid = &runner->grid;
    const int first = warp->top.pc, threads = count_bits(warp->top.lanes);
    Accesses unseen;
    for (int pc = first, end = first + (int)most; pc < end && !grid->state.outcome;) {
        const Op *op = &grid->code.ops[pc];
        int length = MIN(MAX(op->alu_run, 1), end - pc);
        if (op->alu_run)
            execute_alu_run(warp, op, length);
        else if (op->is_straight_line && !grid->observers)
            execute_straight_line_access(warp, op, &unseen);
        else
            break;
        for (; length > 0; length--, pc++) {
            runner->counts[pc].issued++;
            runner->counts[pc].threads += threads;
        }
        warp->top.pc = pc;
    }
    return warp->top.pc - first;
}

/* Returns how many instructions it has issued. */
VECTORIZED static int64_t run_warp(BlockRunner *runner, Warp *warp, int64_t before, int64_t most,
                                   SpinCounters *patience) {
    Grid *grid = &runner->grid;
    const Op *ops = grid->code.ops;
    InstructionCount *counts = runner->counts;
    const int end = grid->code.length;
    Accesses accesses;
    for (int64_t issued = 1;; issued++) {
        /* At least one ordinary step follows, with the checks at its end. */
        if (ops[warp->top.pc].is_straight_line && !warp->depth && grid->slices == 1 &&
            !(grid->observers && grid->observers->follows_arithmetic)) {
            issued += run_flowing(runner, warp, most - issued);
            if (UNLIKELY(grid->state.outcome))
                return issued - 1;
        }
        const SimtEntry path = warp->top;
        const Op *op = &ops[path.pc];
        if (UNLIKELY(op->reads_clock)) {
            grid->state.now = (before + issued) * CYCLES_FOR_INSTRUCTION;
            patience->changes++; /* as that counts as a change, but ends no wait */
        }
        NOTIFY(grid->observers, step, warp, op);
        StepResult step = warp_execute(warp, op, &accesses);
        counts[path.pc].issued++;
        counts[path.pc].threads += count_bits(op->effects & BRANCHES ? path.lanes : step.enabled);
        if (UNLIKELY(step.spins)) {
            note_changes(grid, patience);
            patience->futile_polls += (int64_t)BLOCK_VAIN_POLLS;
            return issued;
        }
        if (UNLIKELY(op->polls) && polls_in_vain(grid, &accesses, patience))
            return issued;
        if (UNLIKELY(issued == most || warp->blocked || warp->top.pc == end || grid->state.outcome))
            return issued;
    }
}

TurnEnd block_runner_run(BlockRunner *runner, ResidentBlock *residence, SpinCounters *patience) {
    Block *block = &residence->block;
    const Grid *grid = &runner->grid;
    for (int64_t pause = residence->all_issued + PAUSE; block->running;) {
        EACH_BIT (index, block->running) {
            Warp *warp = block_warp(block, index);
            if (runner->allowance == 0)
                warp_stop_at_limit(warp);
            if (grid->state.outcome)
                return TURN_STOPPED;
            int64_t issued = run_warp(runner, warp, residence->all_issued,
                                      MIN(runner->allowance, WARP_TURN), patience);
            runner->allowance -= issued;
            residence->issued[index] += issued;
            residence->all_issued += issued;
            note_changes(grid, patience);
            patience->quiet += issued;
            if (!grid->state.outcome && (warp->blocked || !warp_has_instructions(warp)))
                barrier_warp_stops(warp);
        }
        if (grid->state.outcome || !block->running)
            break;
        if (patience->futile_polls >= (int64_t)BLOCK_VAIN_POLLS * grid->block_warps ||
            patience->global_polls >= BLOCK_GLOBAL_POLLS || patience->quiet >= BLOCK_QUIET)
            return TURN_WAITS;
        if (residence->all_issued >= pause)
            return TURN_PAUSED;
    }
    return grid->state.outcome ? TURN_STOPPED : TURN_FINISHED;
}
