/* A cp.async is a load with no register to wait for. So the kernel has a few registers that stand
 * for copies (Kernel.copy_groups), and the instructions that wait read those registers. The
 * scoreboard does the rest.
 *
 * Say group A arrives in cycle 500 and the newer group B in 520. Then the register for "all groups"
 * is pending until 520. The register for "all but the newest" is pending until 500, and
 * cp.async.wait_group 1 reads it. Committing a group moves each time one register along. */
#include "timing/async_copy_waits.h"

#include "timing/scoreboard.h"

static ScoreboardEntry *group_entry(const Sim *sim, WarpSlot *slot, int index) {
    int reg = sim->grid.launch->kernel->copy_groups.items[index];
    return &slot->scoreboard[sim->grid.code.registers[reg].entry];
}

static void commit(const Sim *sim, WarpSlot *slot) {
    for (int index = sim->grid.launch->kernel->copy_groups.count - 1; index > 0; index--)
        *group_entry(sim, slot, index) = *group_entry(sim, slot, index - 1);
}

/* When the copies that are tied to an mbarrier arrive. The mbarrier counted them when they issued,
 * so a test of the mbarrier is delayed until this cycle instead. */
static Cycle *arrival_at(const WarpSlot *slot, const Access *access) {
    BlockSlot *block_slot = warp_slot_block(slot);
    return &block_slot->copies_arrive[access->lowest / sizeof(uint64_t) %
                                      COUNT(block_slot->copies_arrive)];
}

IssueCost async_copy_track(const Sim *sim, WarpSlot *slot, const LoweredOp *op,
                           const Accesses *accesses, IssueCost cost) {
    Opcode opcode = op->instruction->opcode;
    if (opcode == OP_cp_async || opcode == OP_cp_async_bulk) {
        ScoreboardEntry *all = group_entry(sim, slot, 0);
        *all = MAX(*all, scoreboard_entry(cost.ready, STALL_MEMORY));
        scoreboard_note_latest(slot, STALL_MEMORY, cost.ready);
    }
    if (opcode == OP_cp_async_commit__group || opcode == OP_cp_async_wait__all) {
        commit(sim, slot);
        /* In SASS the commit (LDGDEPBAR) raises a scoreboard barrier until the copies so far
         * arrive. */
        if (op->is_sass)
            return (IssueCost){
                .interval = cost.interval,
                .ready = MAX(cost.ready, scoreboard_entry_cycle(*group_entry(sim, slot, 0))),
                .reason = STALL_MEMORY};
    } else if (!accesses->count || !(op->effects & MBARRIER)) {
        return cost;
    } else if (op->effects & ASYNC_COPY) {
        Cycle *arrival = arrival_at(slot, accesses->items);
        *arrival = MAX(*arrival, scoreboard_entry_cycle(*group_entry(sim, slot, 0)));
    } else if (!(op->effects & STORES) && *arrival_at(slot, accesses->items) > cost.ready) {
        return (IssueCost){.interval = cost.interval,
                           .ready = *arrival_at(slot, accesses->items),
                           .reason = STALL_MEMORY};
    }
    return cost;
}
