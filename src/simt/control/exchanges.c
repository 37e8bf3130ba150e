/* A shuffle gives each lane a result of its own. Every other collective gives one result to many
 * lanes, mostly to all, so each result is worked out once and then broadcast. */
#include "simt/control/exchanges.h"

#include "simt/lower/lane_values.h"
#include "simt/semantics/reductions_inline.h"

/* What a collective gives a lane: a value, and the predicate that may be its second result. */
typedef struct {
    uint64_t value;
    bool flag;
    Bitmask lanes; /* the lanes that get the same, if they have the same member mask */
} SharedResult;

Bitmask collective_member_mask(const Warp *warp, const LoweredOp *op, int lane) {
    if (!op->has_member_mask)
        return ~(Bitmask)0;
    return (Bitmask)(uint32_t)warp_read_lane(warp, op->member_mask, lane)
           << lane / VREG_LANES * VREG_LANES;
}

Bitmask collective_excluded_lanes(const Warp *warp, const LoweredOp *op) {
    Bitmask excluded = 0;
    for (int slice = 0; op->has_member_mask && slice < warp->grid->slices; slice++) {
        const VectorRegister *masks = vreg_at(&warp->files[slice], op->member_mask.low);
        uint32_t found = 0;
        for (int lane = 0; lane < VREG_LANES; lane++)
            found |= LANE_BIT[lane] & ~masks->lane[lane];
        excluded |= (Bitmask)found << slice * VREG_LANES;
    }
    return excluded;
}

/* What a shuffle's choice of lanes depends on, apart from its operands. */
typedef struct {
    int mode, lane_bits;
    /* The clamp and the segment mask, where no operand gives them. */
    int clamp, segment;
} Shuffle;

INLINE Shuffle shuffle_of(const Warp *warp, const LoweredOp *op) {
    int mode = op->instruction->modifiers.mode, warp_size = warp->grid->warp_size;
    /* PTX's operand for the clamp and the segment mask covers 32 lanes, so a wider warp has at
     * least two segments. */
    if (op->instruction->sources.count == 3)
        return (Shuffle){.mode = mode, .lane_bits = VREG_LANES - 1, .segment = VREG_LANES};
    return (Shuffle){.mode = mode,
                     .lane_bits = warp_size > VREG_LANES ? MAX_LANES - 1 : VREG_LANES - 1,
                     .clamp = mode == SHUFFLE_UP ? 0 : warp_size - 1};
}

/* `control` is 0 if the shuffle has no such operand. */
INLINE int shuffle_source(Shuffle shuffle, int lane, uint32_t operand, uint32_t control) {
    int clamp = shuffle.clamp | (int)(control & 31),
        segment = shuffle.segment | (int)(control >> 8 & 31), by = (int)operand & shuffle.lane_bits;
    int bound = (lane & segment) | (clamp & ~segment);
    if (shuffle.mode == SHUFFLE_UP)
        return lane - by >= bound ? lane - by : -1;
    int source = shuffle.mode == SHUFFLE_DOWN   ? lane + by
                 : shuffle.mode == SHUFFLE_BFLY ? lane ^ by
                                                : (lane & segment) | (by & ~segment);
    return source <= bound ? source : -1;
}

/* Finds the lane that each lane reads, and whether that lane was in range. */
INLINE void find_in_mode(Shuffle shuffle, int mode, const Warp *warp, const LoweredOp *op,
                         int slice, VectorRegister *restrict sources,
                         VectorRegister *restrict flags) {
    const VectorRegister *operands = vreg_at(&warp->files[slice], op->sources[1].low),
                         *controls = vreg_at(&warp->files[slice], op->sources[2].low);
    shuffle.mode = mode;
    for (int lane = 0; lane < VREG_LANES; lane++) {
        int own = slice * VREG_LANES + lane,
            source = shuffle_source(shuffle, own, operands->lane[lane], controls->lane[lane]);
        sources->lane[lane] = (uint32_t)(source < 0 ? own : source);
        flags->lane[lane] = source >= 0;
    }
}

/* Each loop vectorizes only if its mode is a constant. */
INLINE void find_sources(const Warp *warp, const LoweredOp *op, int slice, VectorRegister *sources,
                         VectorRegister *flags) {
    Shuffle shuffle = shuffle_of(warp, op);
    switch (shuffle.mode) {
    case SHUFFLE_UP: find_in_mode(shuffle, SHUFFLE_UP, warp, op, slice, sources, flags); break;
    case SHUFFLE_DOWN: find_in_mode(shuffle, SHUFFLE_DOWN, warp, op, slice, sources, flags); break;
    case SHUFFLE_BFLY: find_in_mode(shuffle, SHUFFLE_BFLY, warp, op, slice, sources, flags); break;
    default: find_in_mode(shuffle, SHUFFLE_IDX, warp, op, slice, sources, flags); break;
    }
}

/* Returns the lanes of a slice that read a lane which is not among their members. A lane in another
 * slice counts as such, unless the shuffle has no member mask. */
INLINE uint32_t find_strays(const Warp *warp, const LoweredOp *op, int slice, Bitmask present,
                            const VectorRegister *sources) {
    const VectorRegister *masks = vreg_at(&warp->files[slice], op->member_mask.low);
    uint32_t here = slice_lanes(present, slice), unmasked = op->has_member_mask ? 0 : UINT32_MAX,
             beyond = slice_lanes(present, !slice) & unmasked, strays = 0;
    for (uint32_t lane = 0; lane < VREG_LANES; lane++) {
        uint32_t source = sources->lane[lane] - slice * VREG_LANES,
                 members = source < VREG_LANES ? here & (masks->lane[lane] | unmasked) : beyond;
        strays |= LANE_BIT[lane] & -((~members >> source % VREG_LANES) & (source != lane));
    }
    return strays;
}

VECTORIZED static Bitmask trace_shuffle(const Warp *warp, const LoweredOp *op, Bitmask present,
                                        VectorRegister *sources) {
    Bitmask strays = 0;
    for (int slice = 0; slice < warp->grid->slices; slice++) {
        VectorRegister flags;
        find_sources(warp, op, slice, &sources[slice], &flags);
        strays |= (Bitmask)find_strays(warp, op, slice, present, &sources[slice])
                  << slice * VREG_LANES;
    }
    return strays;
}

Bitmask collective_shuffle_sources(const Warp *warp, const LoweredOp *op, Bitmask present,
                                   VectorRegister sources[MAX_LANES / VREG_LANES]) {
    return trace_shuffle(warp, op, present, sources);
}

INLINE void take_shuffled(const Exchange *exchange, const Warp *warp, const LoweredOp *op,
                          int slice, uint32_t lanes) {
    VectorRegister sources;
    LaneValues results, flags;
    find_sources(warp, op, slice, &sources, &flags.low);
#pragma GCC unroll 8
    for (int lane = 0; lane < VREG_LANES; lane++)
        results.low.lane[lane] = exchange->lows[sources.lane[lane]];
    if (vreg_is_wide(op->results[0]))
        for (int lane = 0; lane < VREG_LANES; lane++)
            results.high.lane[lane] = exchange->highs[sources.lane[lane]];
    lane_values_write(&results, op->instruction->results.items[0].type, &warp->files[slice],
                      op->results[0], lanes);
    if (op->instruction->results.count == 2)
        lane_values_write(&flags, U32, &warp->files[slice], op->results[1], lanes);
}

INLINE uint64_t offered_value(const Exchange *exchange, int lane) {
    return exchange->lows[lane] | (uint64_t)exchange->highs[lane] << 32;
}

/* Returns the lanes as a result of the op's width. A 32-bit mask covers the 32 lanes around
 * `lane`. */
INLINE uint64_t as_mask(const LoweredOp *op, Bitmask lanes, int lane) {
    return type_bytes(op->instruction->results.items[0].type) == 8
               ? lanes
               : slice_lanes(lanes, lane / VREG_LANES);
}

/* A vote with two results, as in SASS, gives both the ballot and the predicate. */
INLINE SharedResult vote(const Exchange *exchange, const LoweredOp *op, Bitmask members, int lane) {
    int mode = op->instruction->modifiers.mode;
    Bitmask true_lanes = exchange->true_lanes & members;
    bool holds = mode == VOTE_ANY ? true_lanes != 0
                                  : true_lanes == members || (mode == VOTE_UNI && true_lanes == 0);
    bool has_ballot = mode == VOTE_BALLOT || op->instruction->results.count == 2;
    return (SharedResult){.value = has_ballot ? as_mask(op, true_lanes, lane) : holds,
                          .flag = holds,
                          .lanes = ~(Bitmask)0};
}

INLINE SharedResult match(const Exchange *exchange, const Warp *warp, const LoweredOp *op,
                          Bitmask members, int lane) {
    Bitmask equal = 0;
    for (int first = 0; first < warp->grid->slices * VREG_LANES; first += VREG_LANES)
        equal |= (Bitmask)(lanes_holding(exchange->lows + first, exchange->lows[lane]) &
                           lanes_holding(exchange->highs + first, exchange->highs[lane]))
                 << first;
    bool found = op->instruction->modifiers.mode == VOTE_ANY || !(members & ~equal);
    return (SharedResult){
        .value = found ? as_mask(op, equal & members, lane) : 0, .flag = found, .lanes = equal};
}

static SharedResult reduce(const Exchange *exchange, const LoweredOp *op, Bitmask members,
                           int lane) {
    uint64_t total = offered_value(exchange, lane);
    EACH_BIT (other, members & ~bit(lane))
        total = reduction_apply(op->instruction->modifiers,
                                &(LaneOperands){.a = total, .b = offered_value(exchange, other)});
    return (SharedResult){.value = total, .lanes = has_bit(members, lane) ? members : bit(lane)};
}

static SharedResult elect(Bitmask members, int lane) {
    int leader = lowest_bit(members ? members : bit(lane));
    return (SharedResult){.value = (uint64_t)leader % VREG_LANES,
                          .flag = leader == lane,
                          .lanes = leader == lane ? bit(leader) : ~bit(leader)};
}

INLINE SharedResult shared_result(const Exchange *exchange, const Warp *warp, const LoweredOp *op,
                                  int lane) {
    Bitmask members = exchange->lanes & collective_member_mask(warp, op, lane);
    switch (op->instruction->opcode) {
    case OP_vote: return vote(exchange, op, members, lane);
    case OP_match: return match(exchange, warp, op, members, lane);
    case OP_redux: return reduce(exchange, op, members, lane);
    case OP_elect: return elect(members, lane);
    default:
        return (SharedResult){.value = as_mask(op, exchange->lanes, lane), .lanes = ~(Bitmask)0};
    }
}

INLINE void broadcast(const Warp *warp, int slice, VregPair storage, uint64_t value,
                      uint32_t lanes) {
    vreg_broadcast(vreg_at(&warp->files[slice], storage.low), (uint32_t)value, lanes);
    if (vreg_is_wide(storage))
        vreg_broadcast(vreg_at(&warp->files[slice], storage.high), (uint32_t)(value >> 32), lanes);
}

INLINE void take_shared_results(const Exchange *exchange, const Warp *warp, const LoweredOp *op,
                                int slice, uint32_t lanes) {
    const VectorRegister *masks = vreg_at(&warp->files[slice], op->member_mask.low);
    for (uint32_t sharers = 0; lanes; lanes &= ~sharers) {
        int lane = lowest_bit(lanes);
        SharedResult result = shared_result(exchange, warp, op, slice * VREG_LANES + lane);
        sharers = lanes & slice_lanes(result.lanes, slice) &
                  lanes_holding(masks->lane, masks->lane[lane]);
        broadcast(warp, slice, op->results[0],
                  extend(op->instruction->results.items[0].type, result.value), sharers);
        if (op->instruction->results.count == 2)
            broadcast(warp, slice, op->results[1], result.flag, sharers);
    }
}

VECTORIZED static void take(const Exchange *exchange, const Warp *warp, const LoweredOp *op,
                            Bitmask lanes) {
    for (int slice = 0; slice < warp->grid->slices; slice++)
        if (op->instruction->opcode == OP_shfl)
            take_shuffled(exchange, warp, op, slice, slice_lanes(lanes, slice));
        else
            take_shared_results(exchange, warp, op, slice, slice_lanes(lanes, slice));
}

/* The PTX ISA leaves the value from an inactive lane undefined. Here it is 0. */
INLINE void offer_values(Exchange *restrict exchange, const Warp *warp, const LoweredOp *op,
                         int slice, uint32_t lanes) {
    LaneValues values;
    vreg_write(&values.low, vreg_at(&warp->files[slice], op->sources[0].low), UINT32_MAX);
    vreg_write(&values.high, vreg_at(&warp->files[slice], op->sources[0].high), UINT32_MAX);
    lane_values_extend(&values, op->instruction->modifiers.type);
    uint32_t *lows = exchange->lows + (size_t)slice * VREG_LANES,
             *highs = exchange->highs + (size_t)slice * VREG_LANES;
    for (int lane = 0; lane < VREG_LANES; lane++) {
        lows[lane] |= choose_lane(lanes, lane, values.low.lane[lane], 0);
        highs[lane] |= choose_lane(lanes, lane, values.high.lane[lane], 0);
    }
}

VECTORIZED static void offer(Exchange *exchange, const Warp *warp, const LoweredOp *op,
                             Bitmask lanes) {
    if (!exchange->lanes)
        for (int first = 0; first < warp->grid->slices * VREG_LANES; first += GROUP_LANES)
            *(LaneGroup *)&exchange->lows[first] = *(LaneGroup *)&exchange->highs[first] =
                (LaneGroup){0};
    exchange->lanes |= lanes;
    if (op->instruction->opcode == OP_vote)
        exchange->true_lanes |= lanes & warp_true_source(warp, op, 0);
    else if (op->instruction->sources.count)
        for (int slice = 0; slice < warp->grid->slices; slice++)
            offer_values(exchange, warp, op, slice, slice_lanes(lanes, slice));
}

void exchange_offer(Exchange *exchange, const Warp *warp, const LoweredOp *op, Bitmask lanes) {
    offer(exchange, warp, op, lanes);
}

void exchange_take(const Exchange *exchange, const Warp *warp, const LoweredOp *op, Bitmask lanes) {
    if (op->instruction->results.count && (op->effects & WARP_COLLECTIVE))
        take(exchange, warp, op, lanes);
}
