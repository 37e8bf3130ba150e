#include "simt/control/jumps.h"

#include "simt/control/paths.h"

#include <inttypes.h>

void jump(Warp *warp, const Op *op, Set enabled) {
    const Path whole = warp->path;
    Path sides[MAX_LANES + 1] = {{whole.pc + 1, .lanes = whole.lanes & ~enabled}};
    int count = sides[0].lanes != 0;
    EACH_BIT (lane, enabled) {
        uint32_t address = (uint32_t)lane_value(warp, op->sources[0], lane);
        int pc = (int)(address / INSTRUCTION_BYTES), side = 0;
        if (address % INSTRUCTION_BYTES || pc >= warp->grid->code.length) {
            stop_at_fault(warp, FAULT_ADDRESS, lane,
                          "it jumps to 0x%" PRIx32 ", where no instruction is", address);
            return;
        }
        while (side < count && sides[side].pc != pc)
            side++;
        if (side == count)
            sides[count++] = (Path){.pc = pc};
        sides[side].lanes |= bit(lane);
    }
    if (count == 1) {
        warp->path.pc = sides[0].pc;
    } else {
        warp->grid->state.divergent_branches++;
        split_path(warp, op->instruction->opcode == OP_call ? whole.pc + 1 : whole.rejoin);
        while (count-- > 0)
            add_side(warp, sides[count].pc, 0, sides[count].lanes);
    }
    settle_paths(warp);
}

Set branching_together(const Warp *warp, const Op *op, Set enabled) {
    Set lanes = warp->path.lanes;
    int mode = op->instruction->form.mode;
    if (mode == BRANCH_IF_ALL || mode == BRANCH_IF_ANY)
        return (mode == BRANCH_IF_ALL ? enabled == lanes : enabled != 0) ? lanes : 0;
    bool has_diverged =
        lane_value(warp, op->sources[0], lowest_bit(lanes)) & live_lanes(warp) & ~lanes;
    return has_diverged == (mode == BRANCH_IF_DIVERGED) ? enabled : 0;
}
