/* A warp's deferred instructions are a run of neighbours that ends just before its pc. When their
 * values are computed, only the two ends of the run are counted. If one warp ran 3 to 7 and another
 * 5 to 7, there is +1 at 3, +1 at 5 and -2 at 8. The prefix sums along the code then say how often
 * each instruction has issued. */
#include "timing/fast/deferred.h"

#include "simt/memory/transfers.h"
#include "timing/issue.h"

/* The load need not describe its addresses, as it was timed and counted when it issued. */
__attribute__((noinline)) static void load_scattered(Sim *sim, Warp *warp, const LoweredOp *op) {
    Accesses unseen;
    sim->grid.skips_descriptions = true;
    execute_straight_line_access(warp, op, &unseen);
    sim->grid.skips_descriptions = false;
}

VECTORIZED static void execute_run(Sim *sim, WarpSlot *slot) {
    Warp *warp = &slot->warp;
    const DecodedOp *end = decoded_op_next(sim, slot);
    for (const DecodedOp *decoded = end - slot->fast.deferred; decoded < end; decoded++) {
        if (decoded->chain < 0) {
            execute_alu_run(warp, decoded->op, 1);
        } else if (slot->fast.chains[decoded->chain].grouping == GROUPS_SCATTERED) {
            load_scattered(sim, warp, decoded->op);
        } else {
            execute_micro_ops(warp, decoded->op);
            transfer_load_shared_groups(warp, decoded->op,
                                        slot->fast.chains[decoded->chain].grouping);
        }
    }
    int64_t threads = count_bits(warp->top.lanes);
    DeferredCounts *last = &sim->fast.deferred_counts[warp->top.pc],
                   *first = last - slot->fast.deferred;
    *first = (DeferredCounts){first->warps + 1, first->threads + threads};
    *last = (DeferredCounts){last->warps - 1, last->threads - threads};
    warp->last_pc = warp->top.pc - 1;
    slot->fast.deferred = 0;
}

void deferred_execute_warp(Sim *sim, WarpSlot *slot) {
    if (slot->fast.deferred)
        execute_run(sim, slot);
}

void deferred_execute_warps(Sim *sim, Sm *sm, Bitmask slots) {
    EACH_BIT (number, slots)
        deferred_execute_warp(sim, warp_slot(sim, sm, number));
    sm->fast.with_deferred_loads &= ~slots;
}

/* The initiation interval of a chained load differs from warp to warp, so its use of the pipe was
 * counted when it issued. */
static void count_runs(Sim *sim) {
    DeferredCounts open = {0};
    for (int pc = 0; pc < sim->grid.code.length; pc++) {
        const DecodedOp *decoded = &sim->fast.ops[pc];
        open = (DeferredCounts){open.warps + sim->fast.deferred_counts[pc].warps,
                                open.threads + sim->fast.deferred_counts[pc].threads};
        sim->fast.deferred_counts[pc] = (DeferredCounts){0};
        issue_count(decoded->line, open.warps, open.threads);
        if (decoded->chain < 0 && decoded->pipe >= 0)
            issue_count_pipe_use(sim, decoded->pipe, open.warps * decoded->interval);
    }
}

void deferred_flush(Sim *sim) {
    if (!sim->fast.has_deferred)
        return;
    for (Sm *sm = sim->sms; sm < sim->sms + sim->gpu.sms; sm++)
        deferred_execute_warps(sim, sm, sm->resident);
    count_runs(sim);
    sim->fast.has_deferred = false;
}
