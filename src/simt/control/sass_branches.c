#include "simt/control/sass_branches.h"

#include "simt/control/simt_stack.h"

#include <inttypes.h>

void sass_branch_indirect(Warp *warp, const LoweredOp *op, Bitmask enabled) {
    const SimtEntry parent = warp->top;
    SimtEntry targets[MAX_LANES + 1] = {{.pc = parent.pc + 1, .lanes = parent.lanes & ~enabled}};
    int count = targets[0].lanes != 0;
    EACH_BIT (lane, enabled) {
        uint32_t address = (uint32_t)warp_read_lane(warp, op->sources[0], lane);
        int pc = (int)(address / INSTRUCTION_BYTES), target = 0;
        if (address % INSTRUCTION_BYTES || pc >= warp->grid->code.length) {
            warp_fault(warp, FAULT_ADDRESS, lane,
                       "it jumps to 0x%" PRIx32 ", where no instruction is", address);
            return;
        }
        while (target < count && targets[target].pc != pc)
            target++;
        if (target == count)
            targets[count++] = (SimtEntry){.pc = pc};
        targets[target].lanes |= bit(lane);
    }
    if (count == 1) {
        warp->top.pc = targets[0].pc;
    } else {
        warp->grid->state.divergent_branches++;
        simt_stack_split(warp, op->instruction->opcode == OP_call ? parent.pc + 1
                                                                  : parent.reconvergence_pc);
        while (count-- > 0)
            simt_stack_push(warp, targets[count].pc, 0, targets[count].lanes);
    }
    simt_stack_update(warp);
}

Bitmask sass_branch_taken_lanes(const Warp *warp, const LoweredOp *op, Bitmask enabled) {
    Bitmask lanes = warp->top.lanes;
    int mode = op->instruction->modifiers.mode;
    if (mode == BRANCH_IF_ALL || mode == BRANCH_IF_ANY)
        return (mode == BRANCH_IF_ALL ? enabled == lanes : enabled != 0) ? lanes : 0;
    bool has_diverged = warp_read_lane(warp, op->sources[0], lowest_bit(lanes)) &
                        simt_stack_live_lanes(warp) & ~lanes;
    return has_diverged == (mode == BRANCH_IF_DIVERGED) ? enabled : 0;
}
