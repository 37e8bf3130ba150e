/* Happens-before, by the PTX memory model.
 *
 * Most kernels use only __syncthreads and __syncwarp, and for those two numbers are enough: the
 * times at which the block and the warp last synchronized. All other order is in vector clocks.
 * What a whole warp acquires about the warps of its block is also kept as one number for each, so
 * that an access after an mbarrier need not look into a clock.
 *
 * A fence copies its thread's clock, and the thread's later atomic stores leave that copy at their
 * address as a release clock. An atomic load acquires the release clock of its address. So in
 *
 *     A:  data = 1;  __threadfence();  atomicExch(&flag, 1);
 *     B:  while (!atomicAdd(&flag, 0)) {}  use(data);
 *
 * A's store to data happens before B's use. Without the fence nothing is released, and they race.
 *
 * We are milder than the model in two ways, because NVIDIA's own samples rely on them: B needs no
 * fence of its own, and a fence also counts for the threads that meet its thread at a barrier.
 * Thrust, CUB and cooperative groups rely on two more, which hold only within their code: a store
 * to a flag releases with no fence, and any warp collective orders its lanes as __syncwarp does. */
#include "hazards/order.h"

#include "hazards/deferred_reads.h"
#include "hazards/races.h"
#include "simt/control/collectives.h"
#include "simt/control/simt_stack.h"

static void merge_clocks(Checker *checker, ThreadClocks *to, const ThreadClocks *from) {
    for (int i = 0; i < CLOCK_KINDS; i++)
        if (from->clocks[i] && from->clocks[i] != to->clocks[i])
            vector_clock_merge(&checker->clocks, &to->clocks[i], from->clocks[i]);
}

static void clear_clocks(Checker *checker, ThreadClocks *clocks) {
    for (int i = 0; i < CLOCK_KINDS; i++)
        vector_clock_clear(&checker->clocks, &clocks->clocks[i]);
}

static bool is_whole_warp(const Checker *checker, Bitmask lanes) {
    return !((simt_stack_live_lanes(checker->warp) | checker->warp->at_barrier) & ~lanes);
}

static LogicalTime *last_warp_sync(const Checker *checker) {
    return &checker->warp_shadow->synced[checker->warp->index];
}

static void note_synced_warps(Checker *checker, const VectorClock *acquired) {
    LogicalTime *synced = checker->warp_shadow->synced;
    for (int index = 0; index < checker->warp->grid->block_warps; index++) {
        ThreadId warp = (ThreadId)checker->block->index << SCOPE_BLOCK | (ThreadId)index
                                                                             << SCOPE_WARP;
        LogicalTime time = vector_clock_get(&checker->clocks, acquired, warp, SCOPE_WARP);
        synced[index] = MAX(synced[index], time);
    }
}

/* Lanes that have the same clocks before also share one copy of them afterwards. */
static void acquire_in_lanes(Checker *checker, Bitmask lanes, const ThreadClocks *acquired) {
    WarpShadow *warp_shadow = checker->warp_shadow;
    const VectorClock *order = acquired->clocks[HAPPENS_BEFORE];
    if (!order && !acquired->clocks[RELEASED_TO_BLOCK])
        return;
    deferred_reads_check(checker);
    ThreadClocks before = {0};
    const ThreadClocks *after = acquired;
    bool is_news = false;
    EACH_BIT (lane, lanes) {
        ThreadClocks *own = &warp_shadow->lanes[lane];
        const ThreadClocks *from = memcmp(own, &before, sizeof before) == 0 ? after : acquired;
        before = *own;
        merge_clocks(checker, own, from);
        after = own;
        is_news |= own->clocks[HAPPENS_BEFORE] != before.clocks[HAPPENS_BEFORE];
    }
    warp_shadow->lanes_with_clocks |= lanes;
    checker->block->latest_acquired =
        MAX(checker->block->latest_acquired, vector_clock_highest(order));
    if (is_news && is_whole_warp(checker, lanes))
        note_synced_warps(checker, order);
}

/* Adds to `to` all that the lanes have done, and their clocks beyond the block's common ones. With
 * `is_whole`, they stand for all lanes of the warp. */
static void collect_clocks(Checker *checker, Bitmask lanes, bool is_whole, ThreadClocks *to) {
    const WarpShadow *warp_shadow = checker->warp_shadow;
    deferred_reads_check(checker);
    LogicalTime now = ++checker->block->now;
    EACH_BIT (lane, lanes & warp_shadow->lanes_with_clocks)
        merge_clocks(checker, to, &warp_shadow->lanes[lane]);
    vector_clock_raise(&checker->clocks, &to->clocks[HAPPENS_BEFORE], checker_thread(checker, 0),
                       SCOPE_WARP, is_whole ? now : *last_warp_sync(checker));
    EACH_BIT (lane, is_whole ? 0 : lanes)
        vector_clock_raise(&checker->clocks, &to->clocks[HAPPENS_BEFORE],
                           checker_thread(checker, lane), SCOPE_THREAD, now);
}

static void sync_lanes(Checker *checker, Bitmask lanes) {
    WarpShadow *warp_shadow = checker->warp_shadow;
    ThreadClocks all = {0};
    if (is_whole_warp(checker, lanes)) {
        deferred_reads_check(checker);
        *last_warp_sync(checker) = ++checker->block->now;
        EACH_BIT (lane, warp_shadow->lanes_with_clocks)
            merge_clocks(checker, &all, &warp_shadow->lanes[lane]);
    } else {
        collect_clocks(checker, lanes, false, &all);
    }
    acquire_in_lanes(checker, lanes & checker->warp->all_lanes, &all);
    clear_clocks(checker, &all);
}

/* Returns all that happens before the next access of any of the lanes. The caller clears the clock.
 */
static VectorClock *current_clock(Checker *checker, Bitmask lanes, bool is_whole) {
    ThreadClocks own = {0};
    VectorClock *clock = NULL;
    collect_clocks(checker, lanes, is_whole, &own);
    vector_clock_merge(&checker->clocks, &clock, own.clocks[HAPPENS_BEFORE]);
    vector_clock_merge(&checker->clocks, &clock, checker->block->common.clocks[HAPPENS_BEFORE]);
    vector_clock_raise(&checker->clocks, &clock, checker_thread(checker, 0), SCOPE_BLOCK,
                       checker->block->last_sync);
    clear_clocks(checker, &own);
    return clock;
}

static void fence(Checker *checker, int lane, bool within_block) {
    ThreadClocks released = {0};
    released.clocks[RELEASED_TO_BLOCK] = current_clock(checker, bit(lane), false);
    vector_clock_merge(&checker->clocks, &released.clocks[RELEASED_TO_GPU],
                       within_block ? NULL : released.clocks[RELEASED_TO_BLOCK]);
    acquire_in_lanes(checker, bit(lane), &released);
    clear_clocks(checker, &released);
}

static void publish_clock(Checker *checker, ReleaseClocks *table, uint64_t address,
                          VectorClock *clock) {
    if (!clock)
        return;
    table->lowest = table->clocks.count ? MIN(table->lowest, address) : address;
    table->highest = MAX(table->highest, address);
    int64_t index = names_intern(&table->addresses, table->arena, &address, sizeof address,
                                 table->clocks.count);
    VectorClock **released = index < table->clocks.count ? &table->clocks.items[index]
                                                         : APPEND(table->arena, table->clocks);
    vector_clock_merge(&checker->clocks, released, clock);
}

static void acquire_clock(Checker *checker, const ReleaseClocks *table, uint64_t address,
                          Bitmask lanes) {
    const Name *known = names_find(&table->addresses,
                                   (Span){.at = (const char *)&address, .length = sizeof address});
    if (known)
        acquire_in_lanes(
            checker, lanes,
            &(ThreadClocks){.clocks[HAPPENS_BEFORE] = table->clocks.items[known->value]});
}

/* Whether an atomic store releases all that its thread has done, with no fence before it. */
static bool releases_by_itself(const Checker *checker, const Access *access) {
    const Instruction *instruction = checker->op->instruction;
    bool is_library_flag =
        instruction->in_library && access->space == SPACE_GLOBAL && !access->loads;
    return instruction->modifiers.order == ORDER_RELEASE || (checker->op->effects & MBARRIER) ||
           is_library_flag;
}

static bool has_fenced(const Checker *checker, Bitmask lanes) {
    const WarpShadow *warp_shadow = checker->warp_shadow;
    EACH_BIT (lane, lanes & warp_shadow->lanes_with_clocks)
        if (warp_shadow->lanes[lane].clocks[RELEASED_TO_BLOCK])
            return true;
    return checker->block->common.clocks[RELEASED_TO_BLOCK];
}

static bool may_hold(const ReleaseClocks *table, const Access *access) {
    return table->clocks.count && access->lowest <= table->highest &&
           access->highest >= table->lowest;
}

bool order_concerns(const Checker *checker, const Access *access) {
    return (access->loads && (may_hold(&checker->block->release_clocks, access) ||
                              may_hold(&checker->release_clocks, access))) ||
           (access->stores &&
            (releases_by_itself(checker, access) || has_fenced(checker, access->lanes)));
}

/* Shared and global addresses never coincide, so a block's release clocks serve both memories. */
void order_acquire(Checker *checker, const Access *access, Bitmask lanes) {
    uint64_t address = access->address[lowest_bit(lanes)];
    acquire_clock(checker, &checker->block->release_clocks, address, lanes);
    if (access->space == SPACE_GLOBAL)
        acquire_clock(checker, &checker->release_clocks, address, lanes);
}

void order_release(Checker *checker, const Access *access, Bitmask lanes) {
    const Modifiers *modifiers = &checker->op->instruction->modifiers;
    uint64_t address = access->address[lowest_bit(lanes)];
    /* Once all lanes have released at one address, one entry can stand for the whole warp. */
    bool is_whole = access->lanes == checker->warp->all_lanes &&
                    access->lowest == access->highest && has_bit(lanes, highest_bit(access->lanes));
    VectorClock *now =
        releases_by_itself(checker, access) ? current_clock(checker, lanes, is_whole) : NULL;
    for (int scope = RELEASED_TO_BLOCK;
         scope <= (access->space == SPACE_GLOBAL && !modifiers->cta_scope ? RELEASED_TO_GPU
                                                                          : RELEASED_TO_BLOCK);
         scope++) {
        ReleaseClocks *table =
            scope == RELEASED_TO_GPU ? &checker->release_clocks : &checker->block->release_clocks;
        EACH_BIT (lane, lanes & checker->warp_shadow->lanes_with_clocks)
            publish_clock(checker, table, address, checker->warp_shadow->lanes[lane].clocks[scope]);
        publish_clock(checker, table, address, checker->block->common.clocks[scope]);
        publish_clock(checker, table, address, now);
    }
    vector_clock_clear(&checker->clocks, &now);
}

/* What free has taken back, malloc may give to another thread. The heap's release clock is at
 * address 0. */
static void use_heap(Checker *checker, int lane, bool frees) {
    VectorClock *known = frees ? current_clock(checker, bit(lane), false) : NULL;
    publish_clock(checker, &checker->release_clocks, 0, known);
    vector_clock_clear(&checker->clocks, &known);
    if (!frees)
        acquire_clock(checker, &checker->release_clocks, 0, bit(lane));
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
        case OP_fence: fence(checker, lane, instruction->modifiers.cta_scope); break;
        case OP_call_malloc:
        case OP_call_free: use_heap(checker, lane, instruction->opcode == OP_call_free); break;
        case OP_cp_async_commit__group: checker->warp_shadow->groups[lane]++; break;
        case OP_cp_async_wait__group:
            races_complete_copies(checker, left,
                                  (int)MIN(instruction->sources.items[0].value, INT16_MAX));
            return;
        case OP_cp_async_wait__all:
        case OP_cp_async_mbarrier_arrive: races_complete_copies(checker, left, -1); return;
        default: return;
        }
        left &= ~done;
    }
}

/* Threads that have exited count as having arrived. */
static void sync_block(Checker *checker) {
    BlockShadow *block = checker->block;
    deferred_reads_pass_barrier(checker);
    block->last_sync = ++block->now;
    for (WarpShadow *warp_shadow = block->warps;
         warp_shadow < block->warps + block_warps(checker->launch); warp_shadow++) {
        EACH_BIT (lane, warp_shadow->lanes_with_clocks) {
            merge_clocks(checker, &block->common, &warp_shadow->lanes[lane]);
            clear_clocks(checker, &warp_shadow->lanes[lane]);
        }
        warp_shadow->lanes_with_clocks = 0;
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
                           is_whole_warp(checker, event->lanes) && count_bits(event->lanes) > 1,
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
    sync_block(checker);
    clear_clocks(checker, &block->common);
    for (int i = 0; i < checker->kernel->barriers; i++)
        clear_clocks(checker, &block->barriers[i].arrived_clocks);
    EACH (VectorClock *, clock, block->release_clocks.clocks)
        vector_clock_clear(&checker->clocks, clock);
    arena_free(block->release_clocks.arena);
    block->release_clocks = (ReleaseClocks){.arena = block->release_clocks.arena};
}
