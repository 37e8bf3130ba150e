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
#include "simt/semantics/reductions_inline.h"

/* What a collective gives one lane: a value, and the predicate that may be its second result. */
typedef struct {
    uint64_t value;
    bool flag;
} CollectiveResult;

/* The lanes that take part in a collective, and the instruction at which each lane stands. */
typedef struct {
    Set lanes;
    const Op *ops[MAX_LANES];
} Participants;

Set collective_member_mask(const Warp *warp, const Op *op, int lane) {
    if (!op->has_member_mask)
        return ~(Set)0;
    return (Set)(uint32_t)warp_read_lane(warp, op->member_mask, lane)
           << lane / VREG_LANES * VREG_LANES;
}

int collective_shuffle_source(const Warp *warp, const Op *op, int lane) {
    int mode = op->instruction->modifiers.mode, warp_size = warp->grid->warp_size;
    int lane_bits = warp_size > VREG_LANES ? MAX_LANES - 1 : VREG_LANES - 1;
    int clamp = mode == SHUFFLE_UP ? 0 : warp_size - 1, segment = 0;
    if (op->instruction->sources.count == 3) {
        /* PTX's operand for the clamp and the segment mask covers 32 lanes, so a wider warp has at
         * least two segments. */
        uint64_t control = warp_read_lane(warp, op->sources[2], lane);
        clamp = (int)(control & 31);
        segment = (int)(control >> 8 & 31) | VREG_LANES;
        lane_bits = VREG_LANES - 1;
    }
    int by = (int)(warp_read_lane(warp, op->sources[1], lane) & lane_bits);
    int bound = (lane & segment) | (clamp & ~segment);
    if (mode == SHUFFLE_UP)
        return lane - by >= bound ? lane - by : -1;
    int source = mode == SHUFFLE_DOWN   ? lane + by
                 : mode == SHUFFLE_BFLY ? lane ^ by
                                        : (lane & segment) | (by & ~segment);
    return source <= bound ? source : -1;
}

/* Returns the lanes as a result of the op's width. A 32-bit mask covers the 32 lanes around
 * `lane`. */
static uint64_t as_mask(const Op *op, Set lanes, int lane) {
    return type_bytes(op->instruction->results.items[0].type) == 8
               ? lanes
               : slice_lanes(lanes, lane / VREG_LANES);
}

/* A vote with two results, as in SASS, gives both the ballot and the predicate. */
static CollectiveResult vote(const Op *op, Set members, Set true_lanes, int lane) {
    int mode = op->instruction->modifiers.mode;
    bool holds = mode == VOTE_ANY ? true_lanes != 0
                                  : true_lanes == members || (mode == VOTE_UNI && true_lanes == 0);
    bool has_ballot = mode == VOTE_BALLOT || op->instruction->results.count == 2;
    return (CollectiveResult){has_ballot ? as_mask(op, true_lanes, lane) : holds, holds};
}

static CollectiveResult match(const Op *op, Set members, const uint64_t *values, int lane) {
    Set same = 0;
    EACH_BIT (other, members)
        same |= values[other] == values[lane] ? bit(other) : 0;
    bool found = op->instruction->modifiers.mode == VOTE_ANY || same == members;
    return (CollectiveResult){found ? as_mask(op, same, lane) : 0, found};
}

static CollectiveResult reduce_lanes(const Op *op, Set members, const uint64_t *values, int lane) {
    uint64_t total = values[lane];
    EACH_BIT (other, members & ~bit(lane))
        total = reduction_apply(op->instruction->modifiers,
                                &(LaneOperands){.a = total, .b = values[other]});
    return (CollectiveResult){.value = total};
}

static CollectiveResult lane_result(const Warp *warp, const Op *op, Set present,
                                    const uint64_t *values, Set true_lanes, int lane) {
    if (op->instruction->opcode == OP_shfl) {
        int source = collective_shuffle_source(warp, op, lane);
        return (CollectiveResult){values[source < 0 ? lane : source], source >= 0};
    }
    Set members = present & collective_member_mask(warp, op, lane);
    switch (op->instruction->opcode) {
    case OP_vote: return vote(op, members, true_lanes & members, lane);
    case OP_match: return match(op, members, values, lane);
    case OP_redux: return reduce_lanes(op, members, values, lane);
    case OP_elect: {
        int leader = lowest_bit(members ? members : bit(lane));
        return (CollectiveResult){.value = (uint64_t)leader % VREG_LANES, .flag = leader == lane};
    }
    default: return (CollectiveResult){.value = as_mask(op, present, lane)};
    }
}

/* Writes the results of `receivers`, which come from the values of all the participants. */
static void write_results(const Warp *warp, const Participants *participants, Set receivers) {
    /* The PTX ISA leaves the value from an inactive lane undefined. Here it is 0. */
    uint64_t values[MAX_LANES] = {0};
    CollectiveResult lane_results[MAX_LANES];
    Set true_lanes = 0;
    EACH_BIT (lane, participants->lanes) {
        const Instruction *instruction = participants->ops[lane]->instruction;
        values[lane] = extend(instruction->modifiers.type,
                              warp_read_lane(warp, participants->ops[lane]->sources[0], lane));
        if (instruction->opcode == OP_vote &&
            (values[lane] != 0) != instruction->sources.items[0].negated)
            true_lanes |= bit(lane);
        if (instruction->results.count == 0 || !(instruction->effects & WARP_COLLECTIVE))
            receivers &= ~bit(lane);
    }
    EACH_BIT (lane, receivers)
        lane_results[lane] = lane_result(warp, participants->ops[lane], participants->lanes, values,
                                         true_lanes, lane);
    EACH_BIT (lane, receivers) {
        const Op *op = participants->ops[lane];
        warp_write_lane(warp, op->results[0], lane,
                        extend(op->instruction->results.items[0].type, lane_results[lane].value));
        if (op->instruction->results.count == 2)
            warp_write_lane(warp, op->results[1], lane, lane_results[lane].flag);
    }
}

void collective_execute(Warp *warp, const Op *op, Set enabled) {
    Participants participants;
    participants.lanes = enabled & ~warp->sync_done;
    warp->sync_done &= ~warp->top.lanes;
    if (op->instruction->results.count == 0)
        return;
    for (int lane = 0; lane < warp->grid->warp_size; lane++)
        participants.ops[lane] = op;
    write_results(warp, &participants, participants.lanes);
}

/* A lane that waits at a barrier has not exited, even if the barrier was its last instruction. */
static Set lanes_to_wait_for(const Warp *warp) {
    return simt_stack_live_lanes(warp) | warp->at_barrier;
}

void collective_arrive(Warp *warp) {
    const Op *op = &warp->grid->code.ops[warp->top.pc];
    Set lanes = warp->top.lanes & ~warp->sync_done, enabled = warp_enabled_lanes(warp, op, lanes),
        members = 0;
    EACH_BIT (lane, enabled)
        members |= collective_member_mask(warp, op, lane);
    if (!(members & lanes_to_wait_for(warp) & ~enabled) && !warp->at_sync)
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

static Set missing_from(const Warp *warp, const Participants *participants, int lane) {
    const Op *op = participants->ops[lane];
    Set members = collective_member_mask(warp, op, lane),
        missing = members & lanes_to_wait_for(warp);
    EACH_BIT (other, members & participants->lanes) {
        const Op *theirs = participants->ops[other];
        if (theirs == op || (are_same_collective(op->instruction, theirs->instruction) &&
                             collective_member_mask(warp, theirs, other) == members))
            missing &= ~bit(other);
    }
    return missing;
}

Set collective_missing_lanes(const Warp *warp, int lane) {
    Participants participants = lanes_at_sync(warp);
    return missing_from(warp, &participants, lane);
}

Set collective_complete(Warp *warp) {
    Participants participants = lanes_at_sync(warp);
    Set complete = 0, awaited = 0;
    EACH_BIT (lane, participants.lanes) {
        Set missing = missing_from(warp, &participants, lane);
        complete |= missing ? 0 : bit(lane);
        awaited |= has_bit(warp->top.lanes, lane) ? missing : 0;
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
    const Op *innermost = NULL;
    Set fewest = ~(Set)0;
    EACH_BIT (lane, participants.lanes) {
        Set members = collective_member_mask(warp, participants.ops[lane], lane) | bit(lane);
        if (participants.ops[lane]->instruction->modifiers.is_bsync &&
            count_bits(members) < count_bits(fewest)) {
            innermost = participants.ops[lane];
            fewest = members;
        }
    }
    Set leaving = 0;
    EACH_BIT (lane, participants.lanes & fewest)
        leaving |= participants.ops[lane] == innermost ? bit(lane) : 0;
    if (innermost)
        collective_break(warp, innermost, leaving, NULL);
    warp->at_sync &= ~leaving;
    warp->sync_done |= leaving;
    return leaving != 0;
}
