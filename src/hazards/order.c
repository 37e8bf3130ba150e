/* Happens-before, by the PTX memory model.
 *
 * Most kernels use only __syncthreads and __syncwarp, and for those two numbers are enough: the
 * times at which the block and the warp last synchronized. All other order is in vector clocks.
 * What a whole warp acquires about the warps of its block is also kept as one number for each, so
 * that an access after an mbarrier need not look into a clock. A clock for each lane would be slow,
 * so the last meeting of each lane with others of its warp, and the last fence that many lanes ran
 * together, are kept as a mask and a time. They enter a clock only when they are passed on.
 *
 * A fence copies its thread's clock, and the thread's later atomic stores leave that copy at their
 * address as a release clock. An atomic load acquires the release clock of its address. So in
 *
 *     A:  data = 1;  __threadfence();  atomicExch(&flag, 1);
 *     B:  while (!atomicAdd(&flag, 0)) {}  use(data);
 *
 * A's store to data happens before B's use. Without the fence nothing is released, and they race.
 *
 * If every thread runs a fence and an atomic, each costs a new clock, and mostly no access depends
 * on that order. So a first run omits the releases that many lanes make at once. Less order can
 * only mean more races, so a run that finds none is clean. Otherwise the launch runs again.
 *
 * We are milder than the model in two ways, because NVIDIA's own samples rely on them: B needs no
 * fence of its own, and a fence also counts for the threads that meet its thread at a barrier.
 * Thrust, CUB and cooperative groups rely on two more, which hold only within their code: a warp's
 * store to flags releases with no fence, and any warp collective orders its lanes as __syncwarp
 * does. */
#include "hazards/order.h"

#include "hazards/deferred_reads.h"
#include "simt/control/collectives.h"
#include "simt/control/simt_stack.h"

static void merge_clocks(Checker *checker, ThreadClocks *to, const ThreadClocks *from) {
    for (int i = 0; i < CLOCK_KINDS; i++)
        if (from->clocks[i] && from->clocks[i] != to->clocks[i])
            vector_clock_merge(&checker->clocks, &to->clocks[i], from->clocks[i]);
}

static void clear_clocks(Checker *checker, ThreadClocks *clocks) {
    for (int i = 0; i < CLOCK_KINDS; i++)
        if (clocks->clocks[i])
            vector_clock_clear(&checker->clocks, &clocks->clocks[i]);
}

static bool is_whole_warp(const Checker *checker, Bitmask lanes) {
    return !(checker->warp->all_lanes & ~lanes) ||
           !((simt_stack_live_lanes(checker->warp) | checker->warp->at_barrier) & ~lanes);
}

static LogicalTime *last_warp_sync(const Checker *checker) {
    return &checker->warp_shadow->synced[checker->warp->index];
}

static void note_synced_warps(Checker *checker, const VectorClock *acquired) {
    LogicalTime *synced = checker->warp_shadow->synced;
    for (int index = 0; index < checker->warp->grid->block_warps; index++) {
        LogicalTime time = vector_clock_get(&checker->clocks, acquired,
                                            checker_warp_thread(checker, index), SCOPE_WARP);
        synced[index] = MAX(synced[index], time);
    }
}

static bool all_have_clock(const WarpShadow *warp_shadow, Bitmask lanes, const VectorClock *clock) {
    EACH_BIT (lane, lanes)
        if (warp_shadow->lanes[lane].clocks[HAPPENS_BEFORE] != clock)
            return false;
    return true;
}

bool order_is_alike(const Checker *checker, Bitmask lanes) {
    const WarpShadow *warp_shadow = checker->warp_shadow;
    return !(lanes & warp_shadow->lanes_with_clocks) ||
           all_have_clock(warp_shadow, lanes,
                          warp_shadow->lanes[lowest_bit(lanes)].clocks[HAPPENS_BEFORE]);
}

/* Lanes that have the same clocks before also share one copy of them afterwards. */
static void acquire_in_lanes(Checker *checker, Bitmask lanes, const ThreadClocks *acquired) {
    WarpShadow *warp_shadow = checker->warp_shadow;
    const VectorClock *order = acquired->clocks[HAPPENS_BEFORE];
    if (!acquired->clocks[RELEASED_TO_BLOCK] &&
        (!order || all_have_clock(warp_shadow, lanes, order)))
        return;
    deferred_reads_check(checker);
    bool is_news = false;
    for (Bitmask left = lanes, alike = 0; left; left &= ~alike) {
        ThreadClocks *own = &warp_shadow->lanes[lowest_bit(left)], before = *own;
        alike = 0;
        EACH_BIT (lane, left) {
            if (memcmp(&warp_shadow->lanes[lane], &before, sizeof before) != 0)
                break;
            alike |= bit(lane);
        }
        for (int i = 0; i < CLOCK_KINDS; i++)
            vector_clock_merge_shared(&checker->clocks, &own->clocks[i], acquired->clocks[i],
                                      count_bits(alike));
        EACH_BIT (lane, alike & (alike - 1))
            warp_shadow->lanes[lane] = *own;
        is_news |= own->clocks[HAPPENS_BEFORE] != before.clocks[HAPPENS_BEFORE];
    }
    warp_shadow->lanes_with_clocks |= lanes;
    if (!is_news)
        return;
    BlockShadow *block = checker->block;
    LogicalTime within =
        vector_clock_highest_in_block(&checker->clocks, order, checker->first_thread);
    block->latest_acquired = MAX(block->latest_acquired, vector_clock_highest(order));
    block->latest_acquired_within = MAX(block->latest_acquired_within, within);
    if (within && is_whole_warp(checker, lanes))
        note_synced_warps(checker, order);
}

static void acquire_clock(Checker *checker, Bitmask lanes, VectorClock *clock) {
    acquire_in_lanes(checker, lanes, &(ThreadClocks){.clocks[HAPPENS_BEFORE] = clock});
}

static void add_past(Checker *checker, VectorClock **clock, int warp, LanesPast past) {
    bool is_whole = !(first_bits((int)checker->launch->gpu->warp_size) & ~past.lanes);
    vector_clock_raise_lanes(&checker->clocks, clock, checker_warp_thread(checker, warp),
                             is_whole ? ~(Bitmask)0 : past.lanes, past.time);
}

static LanesPast past_within(LanesPast past, Bitmask lanes) {
    return (LanesPast){.lanes = past.lanes & lanes, .time = past.time};
}

/* Adds the clocks of some lanes of a warp to `to`, with what their last fence has released. */
static void merge_lanes(Checker *checker, int warp, Bitmask lanes, ThreadClocks *to) {
    const WarpShadow *warp_shadow = &checker->block->warps[warp];
    EACH_BIT (lane, lanes & warp_shadow->lanes_with_clocks)
        merge_clocks(checker, to, &warp_shadow->lanes[lane]);
    for (int scope = RELEASED_TO_BLOCK; scope <= RELEASED_TO_GPU; scope++)
        if (warp_shadow->fenced[scope].lanes & lanes)
            add_past(checker, &to->clocks[scope], warp,
                     past_within(warp_shadow->fenced[scope], lanes));
}

/* Those of the lanes whose last meeting says more than the warp's last barrier does. */
static Bitmask lanes_with_meetings(const Checker *checker, Bitmask lanes) {
    WarpShadow *warp_shadow = checker->warp_shadow;
    EACH_BIT (lane, lanes & warp_shadow->lanes_that_met)
        if (warp_shadow->met[lane].time <= *last_warp_sync(checker))
            warp_shadow->lanes_that_met &= ~bit(lane);
    return lanes & warp_shadow->lanes_that_met;
}

static void add_meetings(Checker *checker, Bitmask lanes, VectorClock **clock) {
    LanesPast past = {0};
    EACH_BIT (lane, lanes_with_meetings(checker, lanes)) {
        LanesPast met = checker->warp_shadow->met[lane];
        if (met.time != past.time)
            add_past(checker, clock, checker->warp->index, past);
        past = (LanesPast){.lanes = met.lanes | (met.time == past.time ? past.lanes : 0),
                           .time = met.time};
    }
    add_past(checker, clock, checker->warp->index, past);
}

static void note_meeting(Checker *checker, int lane, LanesPast past) {
    checker->warp_shadow->met[lane] = past;
    checker->warp_shadow->lanes_that_met |= bit(lane);
}

/* Adds to `to` the lanes' clocks beyond the block's common ones, and all that the lanes of `past`
 * have done so far. */
static void collect_clocks(Checker *checker, Bitmask lanes, Bitmask past, ThreadClocks *to) {
    int warp = checker->warp->index;
    deferred_reads_check(checker);
    LogicalTime now = ++checker->block->now;
    VectorClock **clock = &to->clocks[HAPPENS_BEFORE];
    merge_lanes(checker, warp, lanes, to);
    add_past(checker, clock, warp, (LanesPast){.lanes = past, .time = now});
    add_past(checker, clock, warp,
             (LanesPast){.lanes = ~(Bitmask)0, .time = *last_warp_sync(checker)});
    add_meetings(checker, lanes, clock);
}

static void sync_lanes(Checker *checker, Bitmask lanes) {
    WarpShadow *warp_shadow = checker->warp_shadow;
    bool is_whole = is_whole_warp(checker, lanes);
    ThreadClocks all = {0};
    if (!is_whole)
        deferred_reads_check(checker);
    LanesPast past = {.lanes = lanes & checker->warp->all_lanes, .time = ++checker->block->now};
    if (is_whole)
        *last_warp_sync(checker) = past.time;
    if (is_whole && !(warp_shadow->lanes_with_clocks | warp_shadow->lanes_that_met |
                      warp_shadow->fenced[RELEASED_TO_BLOCK].lanes |
                      warp_shadow->fenced[RELEASED_TO_GPU].lanes))
        return;
    merge_lanes(checker, checker->warp->index, is_whole ? ~(Bitmask)0 : lanes, &all);
    Bitmask met_outsiders = 0;
    EACH_BIT (lane, lanes_with_meetings(checker, lanes))
        met_outsiders |= warp_shadow->met[lane].lanes & ~lanes ? bit(lane) : 0;
    add_meetings(checker, met_outsiders, &all.clocks[HAPPENS_BEFORE]);
    if (all.clocks[HAPPENS_BEFORE] || all.clocks[RELEASED_TO_BLOCK]) {
        acquire_in_lanes(checker, past.lanes, &all);
        clear_clocks(checker, &all);
    }
    EACH_BIT (lane, is_whole ? 0 : past.lanes)
        note_meeting(checker, lane, past);
}

/* Returns all that happens before the next access of any of the lanes, but of the lanes' own
 * accesses only those of `past`. The caller clears the clock. */
static VectorClock *current_clock(Checker *checker, Bitmask lanes, Bitmask past) {
    ThreadClocks own = {0};
    VectorClock *clock = NULL;
    collect_clocks(checker, lanes, past, &own);
    vector_clock_merge(&checker->clocks, &clock, own.clocks[HAPPENS_BEFORE]);
    vector_clock_merge(&checker->clocks, &clock, checker->block->common.clocks[HAPPENS_BEFORE]);
    vector_clock_raise_block(&checker->clocks, &clock, checker->first_thread,
                             checker->block->last_sync);
    clear_clocks(checker, &own);
    return clock;
}

/* Lanes that fence together share one clock of all that they know, and `fenced` stands for the past
 * of each. Any other lane gets a clock of its own. */
static void fence(Checker *checker, Bitmask lanes, int widest) {
    LanesPast *fenced = checker->warp_shadow->fenced;
    Bitmask earlier = fenced[RELEASED_TO_BLOCK].lanes | fenced[RELEASED_TO_GPU].lanes;
    bool is_together =
        count_bits(lanes) > 1 && !(earlier & ~lanes) && order_is_alike(checker, lanes);
    for (Bitmask group = 0; lanes; lanes &= ~group) {
        group = is_together ? lanes : bit(lowest_bit(lanes));
        VectorClock *clock = current_clock(checker, group, is_together ? 0 : group);
        ThreadClocks released = {0};
        for (int scope = RELEASED_TO_BLOCK; scope <= widest; scope++) {
            released.clocks[scope] = clock;
            fenced[scope] = is_together ? (LanesPast){.lanes = lanes, .time = checker->block->now}
                                        : past_within(fenced[scope], ~group);
        }
        acquire_in_lanes(checker, group, &released);
        vector_clock_clear(&checker->clocks, &clock);
    }
}

static int widest_scope(const Checker *checker) {
    return checker->op->instruction->modifiers.cta_scope ? RELEASED_TO_BLOCK : RELEASED_TO_GPU;
}

static void publish_clock(Checker *checker, ReleaseClocks *table, uint64_t address,
                          VectorClock *clock) {
    if (!clock)
        return;
    table->lowest = table->clocks.used ? MIN(table->lowest, address) : address;
    table->highest = MAX(table->highest, address);
    VectorClock *released = int_map_get(&table->clocks, address);
    vector_clock_merge(&checker->clocks, &released, clock);
    int_map_set(&table->clocks, address, released);
}

static bool is_library_flag(const Checker *checker, const Access *access) {
    return checker->op->instruction->in_library && access->space == SPACE_GLOBAL && !access->loads;
}

/* Whether an atomic store releases all that its thread has done, with no fence before it. */
static bool releases_by_itself(const Checker *checker, const Access *access) {
    return checker->op->instruction->modifiers.order == ORDER_RELEASE ||
           (checker->op->effects & MBARRIER) || is_library_flag(checker, access);
}

static bool has_fenced(const Checker *checker, Bitmask lanes) {
    const WarpShadow *warp_shadow = checker->warp_shadow;
    EACH_BIT (lane, lanes & warp_shadow->lanes_with_clocks)
        if (warp_shadow->lanes[lane].clocks[RELEASED_TO_BLOCK])
            return true;
    return (warp_shadow->fenced[RELEASED_TO_BLOCK].lanes & lanes) ||
           checker->block->common.clocks[RELEASED_TO_BLOCK];
}

bool order_releases(Checker *checker, const Access *access) {
    if (!releases_by_itself(checker, access) && !has_fenced(checker, access->lanes))
        return false;
    bool omits = checker->may_omit_releases && access->space == SPACE_GLOBAL && access->loads &&
                 count_bits(access->lanes) > 1;
    checker->has_omitted_release |= omits;
    return !omits;
}

/* Every thread of a block may arrive at a barrier that is built from an atomic counter. A clock for
 * each turn would be made only to be covered by the barrier's own a moment later. */
bool order_note_turns(Checker *checker, const Access *access) {
    const WarpShadow *warp_shadow = checker->warp_shadow;
    /* A release moves the block's time on by one. */
    LanesPast past = releases_by_itself(checker, access)
                         ? (LanesPast){.lanes = access->lanes, .time = checker->block->now + 1}
                         : past_within(warp_shadow->fenced[RELEASED_TO_BLOCK], access->lanes);
    if (access->lowest != access->highest || count_bits(access->lanes) == 1 ||
        past.lanes != access->lanes || !order_is_alike(checker, access->lanes))
        return false;
    EACH_BIT (lane, lanes_with_meetings(checker, access->lanes))
        if ((warp_shadow->met[lane].lanes & ~(past.lanes & first_bits(lane))) ||
            warp_shadow->met[lane].time > past.time)
            return false;
    deferred_reads_check(checker);
    EACH_BIT (lane, access->lanes)
        note_meeting(checker, lane, past_within(past, first_bits(lane)));
    return true;
}

/* The first of the lanes, and those that follow it at the same address. */
static Bitmask lanes_at_first_address(const Access *access, Bitmask lanes) {
    EACH_BIT (lane, access->lowest == access->highest ? 0 : lanes)
        if (access->address[lane] != access->address[lowest_bit(lanes)])
            return lanes & first_bits(lane);
    return lanes;
}

/* Neighbouring lanes that find the same clock acquire it together. */
static void acquire_from(Checker *checker, const ReleaseClocks *table, const Access *access,
                         Bitmask lanes) {
    if (!table->clocks.used || access->lowest > table->highest || access->highest < table->lowest)
        return;
    VectorClock *clock = NULL;
    Bitmask group = 0;
    for (Bitmask next = 0; lanes; lanes &= ~next, group |= next) {
        next = lanes_at_first_address(access, lanes);
        VectorClock *found = int_map_get(&table->clocks, access->address[lowest_bit(next)]);
        if (found == clock)
            continue;
        acquire_clock(checker, group, clock);
        clock = found;
        group = 0;
    }
    acquire_clock(checker, group, clock);
}

/* Shared and global addresses never coincide, so a block's release clocks serve both memories. */
void order_acquire(Checker *checker, const Access *access, Bitmask lanes) {
    acquire_from(checker, &checker->block->release_clocks, access, lanes);
    acquire_from(checker, &checker->release_clocks, access,
                 access->space == SPACE_GLOBAL ? lanes : 0);
}

static ReleaseClocks *release_clocks_of(Checker *checker, int scope) {
    return scope == RELEASED_TO_GPU ? &checker->release_clocks : &checker->block->release_clocks;
}

/* Leaves what the lanes' fences have released at their one address. */
static void release_fenced(Checker *checker, uint64_t address, Bitmask lanes, int scope) {
    const WarpShadow *warp_shadow = checker->warp_shadow;
    VectorClock *clock = NULL;
    vector_clock_merge(&checker->clocks, &clock,
                       int_map_get(&release_clocks_of(checker, scope)->clocks, address));
    EACH_BIT (lane, lanes & warp_shadow->lanes_with_clocks)
        if (lane == lowest_bit(lanes) || warp_shadow->lanes[lane].clocks[scope] !=
                                             warp_shadow->lanes[lowest_bit(lanes)].clocks[scope])
            vector_clock_merge(&checker->clocks, &clock, warp_shadow->lanes[lane].clocks[scope]);
    vector_clock_merge(&checker->clocks, &clock, checker->block->common.clocks[scope]);
    add_past(checker, &clock, checker->warp->index, past_within(warp_shadow->fenced[scope], lanes));
    publish_clock(checker, release_clocks_of(checker, scope), address, clock);
    vector_clock_clear(&checker->clocks, &clock);
}

/* A block acquires what is released to the GPU, so it needs no copy of the same. */
static int narrowest_release(const Checker *checker, Bitmask lanes, int widest) {
    const WarpShadow *warp_shadow = checker->warp_shadow;
    const LanesPast *fenced = warp_shadow->fenced;
    VectorClock *const *common = checker->block->common.clocks;
    bool is_same = fenced[RELEASED_TO_BLOCK].lanes == fenced[widest].lanes &&
                   fenced[RELEASED_TO_BLOCK].time == fenced[widest].time &&
                   common[RELEASED_TO_BLOCK] == common[widest];
    EACH_BIT (lane, lanes & warp_shadow->lanes_with_clocks)
        is_same &= warp_shadow->lanes[lane].clocks[RELEASED_TO_BLOCK] ==
                   warp_shadow->lanes[lane].clocks[widest];
    return is_same ? widest : RELEASED_TO_BLOCK;
}

void order_release(Checker *checker, const Access *access, Bitmask lanes) {
    int widest = access->space == SPACE_GLOBAL ? widest_scope(checker) : RELEASED_TO_BLOCK;
    for (Bitmask group = 0; lanes; lanes &= ~group) {
        group = is_library_flag(checker, access) ? lanes : lanes_at_first_address(access, lanes);
        if (!releases_by_itself(checker, access)) {
            for (int scope = narrowest_release(checker, group, widest); scope <= widest; scope++)
                release_fenced(checker, access->address[lowest_bit(group)], group, scope);
            continue;
        }
        /* Once all lanes have released, one entry can stand for the whole warp. */
        bool is_whole = access->lanes == checker->warp->all_lanes &&
                        (group == access->lanes || (access->lowest == access->highest &&
                                                    has_bit(group, highest_bit(access->lanes))));
        VectorClock *own = current_clock(checker, group, is_whole ? ~(Bitmask)0 : group);
        for (Bitmask left = group; left; left &= ~lanes_at_first_address(access, left))
            publish_clock(checker, release_clocks_of(checker, widest),
                          access->address[lowest_bit(left)], own);
        vector_clock_clear(&checker->clocks, &own);
    }
}

/* What free has taken back, malloc may give to another thread. The heap's release clock is at
 * address 0. */
static void use_heap(Checker *checker, int lane, bool frees) {
    VectorClock *known = frees ? current_clock(checker, bit(lane), bit(lane)) : NULL;
    publish_clock(checker, &checker->release_clocks, 0, known);
    vector_clock_clear(&checker->clocks, &known);
    if (!frees)
        acquire_clock(checker, bit(lane), int_map_get(&checker->release_clocks.clocks, 0));
}

void order_step(Checker *checker, Bitmask enabled) {
    const LoweredOp *op = checker->op;
    const Instruction *instruction = op->instruction;
    if (!checker->warp->grid->independent || (op->effects & WARP_MATRIX))
        sync_lanes(checker, ~(Bitmask)0);
    for (Bitmask left = enabled; left;) {
        int lane = lowest_bit(left);
        Bitmask done = bit(lane);
        switch (instruction->opcode) {
        case OP_shfl:
        case OP_vote:
        case OP_match:
        case OP_redux:
        case OP_bar_warp:
            if (instruction->opcode != OP_bar_warp && !instruction->in_library)
                return;
            done |= op->has_member_mask ? collective_member_mask(checker->warp, op, lane) : enabled;
            sync_lanes(checker, done & checker->warp->all_lanes);
            break;
        case OP_membar:
        case OP_fence: fence(checker, enabled, widest_scope(checker)); return;
        case OP_call_malloc:
        case OP_call_free: use_heap(checker, lane, instruction->opcode == OP_call_free); break;
        default: return;
        }
        left &= ~done;
    }
}

static void forget_lanes(Checker *checker, WarpShadow *warp_shadow) {
    EACH_BIT (lane, warp_shadow->lanes_with_clocks)
        clear_clocks(checker, &warp_shadow->lanes[lane]);
    warp_shadow->lanes_with_clocks = warp_shadow->lanes_that_met = 0;
    memset(warp_shadow->fenced, 0, sizeof warp_shadow->fenced);
}

/* Threads that have exited count as having arrived. */
static void sync_block(Checker *checker) {
    BlockShadow *block = checker->block;
    deferred_reads_pass_barrier(checker);
    block->last_sync = ++block->now;
    for (int warp = 0; warp < block_warps(checker->launch); warp++) {
        merge_lanes(checker, warp, ~(Bitmask)0, &block->common);
        forget_lanes(checker, &block->warps[warp]);
    }
}

/* A barrier lets all its warps go before any of them comes to the barrier again. */
void order_barrier(Checker *checker, const BarrierEvent *event, bool is_for_block) {
    ThreadClocks *arrived_clocks = &checker->block->barriers[event->barrier].arrived_clocks;
    bool *is_open = &checker->block->barriers[event->barrier].is_open;
    if (event->kind == BARRIER_ARRIVAL) {
        if (*is_open)
            clear_clocks(checker, arrived_clocks);
        *is_open = false;
        checker->warp_shadow->only_arrives = checker->op->effects & ARRIVES;
        if (!is_for_block)
            collect_clocks(checker, event->lanes,
                           is_whole_warp(checker, event->lanes) && count_bits(event->lanes) > 1
                               ? ~(Bitmask)0
                               : event->lanes,
                           arrived_clocks);
    } else if (!checker->warp_shadow->only_arrives) {
        if (!is_for_block)
            acquire_in_lanes(checker, checker->warp->all_lanes, arrived_clocks);
        else if (!*is_open)
            sync_block(checker);
        *is_open = true;
    }
}

void order_end_block(Checker *checker, BlockShadow *block) {
    for (int warp = 0; warp < block_warps(checker->launch); warp++)
        forget_lanes(checker, &block->warps[warp]);
    deferred_reads_pass_barrier(checker);
    clear_clocks(checker, &block->common);
    for (int i = 0; i < checker->kernel->barriers; i++)
        clear_clocks(checker, &block->barriers[i].arrived_clocks);
    IntMap *released = &block->release_clocks.clocks;
    EACH (const IntMapSlot, slot, released->slots)
        vector_clock_clear(&checker->clocks, &(VectorClock *){slot->value});
    arena_free(released->arena);
    block->release_clocks = (ReleaseClocks){.clocks.arena = released->arena};
}
