/* Warp collectives: instructions whose result in one lane depends on other lanes.
 *
 * Nearly always, the lanes in a .sync instruction's member mask are converged, and the instruction
 * simply runs. But from Volta on they may be on different sides of a branch, and even at different
 * instructions, so long as those are of the same kind and have the same mask. Each lane then waits
 * until all the lanes in its mask have arrived or exited.
 *
 * Waiting lanes are in Warp.at_sync, and other lanes run meanwhile (simt_stack.c). When the last
 * member arrives, the values are exchanged at once, and each lane reads and writes the registers
 * that its own instruction names. The lanes then move to Warp.sync_done: each side of the branch
 * still issues its instruction in its turn, to no further effect. In
 *
 *     @p bra high
 *           shfl.sync.bfly b, a, 16, 31, -1       lanes 0 to 15 wait here
 *           bra done
 *     high: shfl.sync.bfly d, c, 16, 31, -1       the others arrive, and all get their results
 *
 * lane 0 gets lane 16's c in b, and lane 16 gets lane 0's a in d.
 *
 * In SASS, BSSY records the lanes that are converged, and BSYNC waits for them like a collective.
 * Mostly the SIMT stack has reconverged them by then. But a BSYNC is only a hint: if nothing else
 * can run, or if other lanes spin, its lanes go on alone. */
#include "simt/control/collectives.h"

#include "simt/control/simt_stack.h"
#include "simt/lower/lane_values.h"

/* The lanes that take part in a collective, and the instruction at which each lane stands. */
typedef struct {
    Bitmask lanes;
    const LoweredOp *ops[MAX_LANES];
} Participants;

/* Returns the participants that stand at the same instruction as `lane`. */
static Bitmask lanes_beside(const Participants *participants, int lane) {
    Bitmask lanes = 0;
    EACH_BIT (other, participants->lanes)
        lanes |= participants->ops[other] == participants->ops[lane] ? bit(other) : 0;
    return lanes;
}

/* Writes the results of `receivers`, which come from the values of all the participants. */
static void write_results(const Warp *warp, const Participants *participants, Bitmask receivers) {
    Exchange exchange;
    exchange.lanes = exchange.true_lanes = 0;
    while (exchange.lanes != participants->lanes) {
        int lane = lowest_bit(participants->lanes & ~exchange.lanes);
        exchange_offer(&exchange, warp, participants->ops[lane], lanes_beside(participants, lane));
    }
    for (Bitmask lanes = 0; receivers; receivers &= ~lanes) {
        int lane = lowest_bit(receivers);
        lanes = lanes_beside(participants, lane) & receivers;
        exchange_take(&exchange, warp, participants->ops[lane], lanes);
    }
}

void collective_execute(Warp *warp, const LoweredOp *op, Bitmask enabled) {
    Bitmask lanes = enabled & ~warp->sync_done;
    warp->sync_done &= ~warp->top.lanes;
    if (op->instruction->results.count == 0 || !lanes)
        return;
    Exchange exchange;
    exchange.lanes = exchange.true_lanes = 0;
    exchange_offer(&exchange, warp, op, lanes);
    exchange_take(&exchange, warp, op, lanes);
}

/* A lane that waits at a barrier has not exited, even if the barrier was its last instruction. */
static Bitmask lanes_to_wait_for(const Warp *warp) {
    return simt_stack_live_lanes(warp) | warp->at_barrier;
}

/* Returns the union of the member masks that the op has in `lanes`. */
VECTORIZED static Bitmask all_members(const Warp *warp, const LoweredOp *op, Bitmask lanes) {
    Bitmask members = 0;
    for (int slice = 0; slice < warp->grid->slices; slice++) {
        const VectorRegister *masks = vreg_at(&warp->files[slice], op->member_mask.low);
        uint32_t found = 0;
        for (int lane = 0; lane < VREG_LANES; lane++)
            found |= choose_lane(slice_lanes(lanes, slice), lane, masks->lane[lane], 0);
        members |= (Bitmask)found << VREG_LANES * slice;
    }
    return members;
}

void collective_arrive(Warp *warp) {
    const LoweredOp *op = &warp->grid->code.ops[warp->top.pc];
    Bitmask lanes = warp->top.lanes & ~warp->sync_done,
            enabled = warp_enabled_lanes(warp, op, lanes),
            elsewhere = lanes_to_wait_for(warp) & ~enabled;
    if (!warp->at_sync && !(elsewhere && (elsewhere & all_members(warp, op, enabled))))
        return;
    warp->at_sync |= enabled;
    warp->sync_done |= lanes & ~enabled;
}

static Participants lanes_at_sync(const Warp *warp) {
    Participants participants = {.lanes = warp->at_sync};
    EACH_BIT (lane, warp->at_sync)
        participants.ops[lane] = &warp->grid->code.ops[simt_stack_lane_pc(warp, lane)];
    return participants;
}

static bool are_same_collective(const Instruction *one, const Instruction *other) {
    return one->opcode == other->opcode && one->modifiers.mode == other->modifiers.mode &&
           type_bytes(one->modifiers.type) == type_bytes(other->modifiers.type) &&
           !one->modifiers.is_bsync && !other->modifiers.is_bsync;
}

/* Returns the participants that stand beside `lane` and have its member mask, and so wait for the
 * same lanes. */
static Bitmask lanes_alike(const Warp *warp, const Participants *participants, int lane) {
    int slice = lane / VREG_LANES;
    const uint32_t *masks =
        vreg_at(&warp->files[slice], participants->ops[lane]->member_mask.low)->lane;
    return lanes_beside(participants, lane) &
           (Bitmask)lanes_holding(masks, masks[lane % VREG_LANES]) << VREG_LANES * slice;
}

static Bitmask missing_from(const Warp *warp, const Participants *participants, int lane) {
    const LoweredOp *op = participants->ops[lane];
    Bitmask members = collective_member_mask(warp, op, lane),
            missing = members & lanes_to_wait_for(warp);
    EACH_BIT (other, members & participants->lanes) {
        const LoweredOp *theirs = participants->ops[other];
        if (theirs == op || (are_same_collective(op->instruction, theirs->instruction) &&
                             collective_member_mask(warp, theirs, other) == members))
            missing &= ~bit(other);
    }
    return missing;
}

Bitmask collective_missing_lanes(const Warp *warp, int lane) {
    Participants participants = lanes_at_sync(warp);
    return missing_from(warp, &participants, lane);
}

Bitmask collective_complete(Warp *warp) {
    Participants participants = lanes_at_sync(warp);
    Bitmask complete = 0, awaited = 0;
    for (Bitmask left = participants.lanes, lanes = 0; left; left &= ~lanes) {
        Bitmask missing = missing_from(warp, &participants, lowest_bit(left));
        lanes = lanes_alike(warp, &participants, lowest_bit(left));
        complete |= missing ? 0 : lanes;
        awaited |= warp->top.lanes & lanes ? missing : 0;
    }
    if (complete)
        write_results(warp, &participants, complete);
    warp->at_sync &= ~complete;
    warp->sync_done |= complete;
    return awaited;
}

OP_HANDLER(collective_break) {
    VregPair mask = op->has_member_mask ? op->member_mask : op->sources[0];
    EACH_BIT (lane, warp_read_lane(warp, mask, lowest_bit(enabled)) & warp->all_lanes)
        warp_write_lane(warp, mask, lane, warp_read_lane(warp, mask, lane) & ~enabled);
}

OP_HANDLER(collective_r2ur) {
    uint64_t value = warp_read_lane(warp, op->sources[0], lowest_bit(enabled));
    EACH_BIT (lane, enabled)
        warp_write_lane(warp, op->results[1], lane,
                        warp_read_lane(warp, op->sources[0], lane) != value ||
                            warp_read_lane(warp, op->sources[1], lane));
    EACH_BIT (lane, warp->top.lanes)
        warp_write_lane(warp, op->results[0], lane, value);
}

bool collective_abandon_bsync(Warp *warp) {
    Participants participants = lanes_at_sync(warp);
    const LoweredOp *innermost = NULL;
    Bitmask fewest = ~(Bitmask)0;
    EACH_BIT (lane, participants.lanes) {
        Bitmask members = collective_member_mask(warp, participants.ops[lane], lane) | bit(lane);
        if (participants.ops[lane]->instruction->modifiers.is_bsync &&
            count_bits(members) < count_bits(fewest)) {
            innermost = participants.ops[lane];
            fewest = members;
        }
    }
    Bitmask leaving = 0;
    EACH_BIT (lane, participants.lanes & fewest)
        leaving |= participants.ops[lane] == innermost ? bit(lane) : 0;
    if (innermost)
        collective_break(warp, innermost, leaving, NULL);
    warp->at_sync &= ~leaving;
    warp->sync_done |= leaving;
    return leaving != 0;
}
