/* A warp's deferred instructions are a run of neighbours that ends before its next one. Catching up
 * computes their values, and notes only where the run began and ended. If one warp ran 3 to 7 and
 * another 5 to 7, there is +1 at 3, +1 at 5 and -2 at 8, and the sums along the code say how often
 * each line has issued. */
#include "timing/fast/deferred.h"

#include "simt/memory/transfers.h"
#include "timing/fast/issue_paths_inline.h"

/* Without descriptions, as the clock has already counted these loads. */
__attribute__((noinline)) static void load_scattered(Sim *sim, Warp *warp, const Op *op) {
    Accesses unseen;
    sim->grid.skips_descriptions = true;
    execute_straight_line_access(warp, op, &unseen);
    sim->grid.skips_descriptions = false;
}

VECTORIZED static void execute_run(Sim *sim, WarpSlot *slot) {
    Warp *warp = &slot->warp;
    const DecodedOp *end = decoded_op_next(sim, slot);
    for (const DecodedOp *decoded = end - slot->deferred; decoded < end; decoded++) {
        if (decoded->chain < 0) {
            execute_alu_run(warp, decoded->op, 1);
        } else if (slot->chains[decoded->chain].grouping == GROUPS_SCATTERED) {
            load_scattered(sim, warp, decoded->op);
        } else {
            execute_micro_ops(warp, decoded->op);
            transfer_load_shared_groups(warp, decoded->op, slot->chains[decoded->chain].grouping);
        }
    }
    int64_t threads = count_bits(warp->top.lanes);
    DeferredCounts *last = &sim->deferred_counts[warp->top.pc], *first = last - slot->deferred;
    *first = (DeferredCounts){first->warps + 1, first->threads + threads};
    *last = (DeferredCounts){last->warps - 1, last->threads - threads};
    warp->last_pc = warp->top.pc - 1;
    slot->deferred = 0;
}

void deferred_execute_warp(Sim *sim, WarpSlot *slot) {
    if (slot->deferred)
        execute_run(sim, slot);
}

void deferred_execute_warps(Sim *sim, Sm *sm, Set slots) {
    EACH_BIT (number, slots)
        deferred_execute_warp(sim, warp_slot(sim, sm, number));
    sm->with_deferred_loads &= ~slots;
}

/* A chain's hold differs from warp to warp, so that was counted at the issue. */
static void count_runs(Sim *sim) {
    DeferredCounts open = {0};
    for (int pc = 0; pc < sim->grid.code.length; pc++) {
        const DecodedOp *decoded = &sim->decoded_ops[pc];
        open = (DeferredCounts){open.warps + sim->deferred_counts[pc].warps,
                                open.threads + sim->deferred_counts[pc].threads};
        sim->deferred_counts[pc] = (DeferredCounts){0};
        decoded->line->issued += open.warps;
        decoded->line->threads += open.threads;
        *decoded->pipe_busy_cycles += decoded->chain < 0 ? open.warps * decoded->interval : 0;
    }
}

void deferred_flush(Sim *sim) {
    if (!sim->has_deferred)
        return;
    for (Sm *sm = sim->sms; sm < sim->sms + sim->gpu.sms; sm++)
        deferred_execute_warps(sim, sm, sm->resident);
    count_runs(sim);
    sim->has_deferred = false;
}
