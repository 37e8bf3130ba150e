/* What is ordered before what, by the PTX memory model.
 *
 * Most kernels use only __syncthreads and __syncwarp, and for those two numbers are enough: the
 * times at which the block and the warp last synchronized. Everything else goes through clocks.
 *
 * A fence copies all that its thread knows, and the thread's later atomic stores leave that copy in
 * a mailbox at their address. An atomic load takes what is in the mailbox. So in
 *
 *     A:  data = 1;  __threadfence();  atomicExch(&flag, 1);
 *     B:  while (!atomicAdd(&flag, 0)) {}  use(data);
 *
 * B learns of A's store to data. Without the fence the mailbox stays empty, and the use is a race.
 *
 * We are milder than the model in two ways, because NVIDIA's own samples rely on them: B needs no
 * fence of its own, and a fence also counts for the threads that meet its thread at a barrier.
 * Thrust, CUB and cooperative groups rely on two more, which hold only within their code: a store
 * to a flag releases with no fence, and any warp collective orders its lanes as __syncwarp does. */
#include "hazards/checker.h"
#include "simt/control/exchange.h"
#include "simt/control/paths.h"

static void learn(Checker *checker, Knowledge *to, const Knowledge *from) {
    for (int i = 0; i < VIEW_CLOCKS; i++)
        clock_merge(&checker->clocks, &to->clocks[i], from->clocks[i]);
}

static void forget(Checker *checker, Knowledge *knowledge) {
    for (int i = 0; i < VIEW_CLOCKS; i++)
        clock_clear(&checker->clocks, &knowledge->clocks[i]);
}

static void teach(Checker *checker, WarpWatch *watch, Set lanes, const Knowledge *lesson) {
    if (!lesson->clocks[KNOWN] && !lesson->clocks[RELEASED_NEAR])
        return;
    settle_reads(checker);
    EACH_BIT (lane, lanes)
        learn(checker, &watch->lanes[lane], lesson);
    watch->knowing |= lanes;
}

static bool is_whole_warp(const Checker *checker, Set lanes) {
    return !((live_lanes(checker->warp) | checker->warp->at_barrier) & ~lanes);
}

/* Adds all that the lanes have done, and what they know beyond their block's common knowledge. */
static void gather(Checker *checker, Set lanes, Knowledge *to) {
    const WarpWatch *watch = checker->watch;
    settle_reads(checker);
    Time now = ++checker->block->now;
    bool is_whole = is_whole_warp(checker, lanes) && count_bits(lanes) > 1;
    EACH_BIT (lane, lanes & watch->knowing)
        learn(checker, to, &watch->lanes[lane]);
    clock_raise(&checker->clocks, &to->clocks[KNOWN], thread_at(checker, 0), SCOPE_WARP,
                is_whole ? now : watch->synced);
    EACH_BIT (lane, is_whole ? 0 : lanes)
        clock_raise(&checker->clocks, &to->clocks[KNOWN], thread_at(checker, lane), SCOPE_THREAD,
                    now);
}

static void sync_lanes(Checker *checker, Set lanes) {
    WarpWatch *watch = checker->watch;
    Knowledge all = {0};
    if (is_whole_warp(checker, lanes)) {
        settle_reads(checker);
        watch->synced = ++checker->block->now;
        EACH_BIT (lane, watch->knowing)
            learn(checker, &all, &watch->lanes[lane]);
    } else {
        gather(checker, lanes, &all);
    }
    teach(checker, watch, lanes & checker->warp->all_lanes, &all);
    forget(checker, &all);
}

/* The caller clears it. */
static Clock *all_known(Checker *checker, int lane) {
    Knowledge own = {0};
    Clock *clock = NULL;
    gather(checker, bit(lane), &own);
    clock_merge(&checker->clocks, &clock, own.clocks[KNOWN]);
    clock_merge(&checker->clocks, &clock, checker->block->common.clocks[KNOWN]);
    clock_raise(&checker->clocks, &clock, thread_at(checker, lane), SCOPE_BLOCK,
                checker->block->synced);
    forget(checker, &own);
    return clock;
}

static void fence(Checker *checker, int lane, bool within_block) {
    Knowledge released = {0};
    released.clocks[RELEASED_NEAR] = all_known(checker, lane);
    clock_merge(&checker->clocks, &released.clocks[RELEASED_FAR],
                within_block ? NULL : released.clocks[RELEASED_NEAR]);
    teach(checker, checker->watch, bit(lane), &released);
    forget(checker, &released);
}

/* Null if there is none, unless it `opens` one. */
static Clock **mailbox(Mailboxes *boxes, uint64_t address, bool opens) {
    Span key = {NULL, (const char *)&address, sizeof address};
    const Name *known = boxes->clocks.count ? names_find(&boxes->places, key) : NULL;
    if (known || !opens)
        return known ? &boxes->clocks.items[known->value] : NULL;
    key.at = arena_string(boxes->arena, key.at, sizeof address);
    names_set(&boxes->places, boxes->arena, key, boxes->clocks.count);
    return APPEND(boxes->arena, boxes->clocks);
}

static void post(Checker *checker, Mailboxes *boxes, uint64_t address, Clock *clock) {
    if (clock)
        clock_merge(&checker->clocks, mailbox(boxes, address, true), clock);
}

static void collect(Checker *checker, Mailboxes *boxes, uint64_t address, int lane) {
    Clock **found = mailbox(boxes, address, false);
    if (found)
        teach(checker, checker->watch, bit(lane), &(Knowledge){{[KNOWN] = *found}});
}

/* Shared and global addresses never coincide, so a block's mailboxes serve both. */
void acquire(Checker *checker, const Access *access, int lane) {
    collect(checker, &checker->block->mailboxes, access->address[lane], lane);
    if (access->space == SPACE_GLOBAL)
        collect(checker, &checker->mailboxes, access->address[lane], lane);
}

void release(Checker *checker, const Access *access, int lane) {
    const Form *form = &checker->op->instruction->form;
    bool is_library_flag =
        checker->op->instruction->in_library && access->space == SPACE_GLOBAL && !access->loads;
    bool releases =
        form->order == ORDER_RELEASE || (checker->op->effects & MBARRIER) || is_library_flag;
    const Knowledge *own = &checker->watch->lanes[lane], *common = &checker->block->common;
    Clock *now = releases ? all_known(checker, lane) : NULL;
    for (int reach = RELEASED_NEAR;
         reach <=
         (access->space == SPACE_GLOBAL && !form->within_block ? RELEASED_FAR : RELEASED_NEAR);
         reach++) {
        Mailboxes *boxes = reach == RELEASED_FAR ? &checker->mailboxes : &checker->block->mailboxes;
        post(checker, boxes, access->address[lane], own->clocks[reach]);
        post(checker, boxes, access->address[lane], common->clocks[reach]);
        post(checker, boxes, access->address[lane], now);
    }
    clock_clear(&checker->clocks, &now);
}

/* What free has taken back, malloc may give to another thread. The heap's mailbox is at null. */
static void use_heap(Checker *checker, int lane, bool frees) {
    Clock *known = frees ? all_known(checker, lane) : NULL;
    post(checker, &checker->mailboxes, 0, known);
    clock_clear(&checker->clocks, &known);
    if (!frees)
        collect(checker, &checker->mailboxes, 0, lane);
}

void order_step(Checker *checker, Set enabled) {
    const Op *op = checker->op;
    const Instruction *instruction = op->instruction;
    if (!checker->warp->grid->independent || (op->effects & WHOLE_WARP))
        sync_lanes(checker, ~(Set)0);
    for (Set left = enabled; left;) {
        int lane = lowest_bit(left);
        Set done = bit(lane);
        switch (instruction->opcode) {
        case OP_shfl:
        case OP_vote:
        case OP_match:
        case OP_redux:
        case OP_bar_warp:
            if (instruction->opcode != OP_bar_warp && !instruction->in_library)
                return;
            done |= op->has_members ? member_lanes(checker->warp, op, lane) : enabled;
            sync_lanes(checker, done & checker->warp->all_lanes);
            break;
        case OP_membar:
        case OP_fence: fence(checker, lane, instruction->form.within_block); break;
        case OP_call_malloc:
        case OP_call_free: use_heap(checker, lane, instruction->opcode == OP_call_free); break;
        case OP_cp_async_commit__group: checker->watch->groups[lane]++; break;
        case OP_cp_async_wait__group:
            complete_copies(checker, left,
                            (int)MIN(instruction->sources.items[0].value, INT16_MAX));
            return;
        case OP_cp_async_wait__all:
        case OP_cp_async_mbarrier_arrive: complete_copies(checker, left, -1); return;
        default: return;
        }
        left &= ~done;
    }
}

/* Threads that have exited count as having arrived. */
static void sync_block(Checker *checker) {
    BlockWatch *block = checker->block;
    pass_barrier(checker);
    block->synced = ++block->now;
    for (WarpWatch *watch = block->warps; watch < block->warps + block_warps(checker->launch);
         watch++) {
        EACH_BIT (lane, watch->knowing) {
            learn(checker, &block->common, &watch->lanes[lane]);
            forget(checker, &watch->lanes[lane]);
        }
        watch->knowing = 0;
    }
}

/* A barrier lets all its warps go before any of them comes to it again. */
void order_barrier(Checker *checker, const BarrierEvent *event, bool is_for_block) {
    Knowledge *brought = &checker->block->barriers[event->barrier].brought;
    bool *is_open = &checker->block->barriers[event->barrier].is_open;
    if (event->kind == BARRIER_ARRIVAL) {
        if (*is_open)
            forget(checker, brought);
        *is_open = false;
        checker->watch->only_arrives = checker->op->effects & ARRIVES;
        if (!is_for_block)
            gather(checker, event->lanes, brought);
    } else if (!checker->watch->only_arrives) {
        if (!is_for_block)
            teach(checker, checker->watch, checker->warp->all_lanes, brought);
        else if (!*is_open)
            sync_block(checker);
        *is_open = true;
    }
}

void forget_order(Checker *checker, BlockWatch *block) {
    sync_block(checker);
    forget(checker, &block->common);
    for (int i = 0; i < checker->kernel->barriers; i++)
        forget(checker, &block->barriers[i].brought);
    EACH (Clock *, clock, block->mailboxes.clocks)
        clock_clear(&checker->clocks, clock);
    arena_free(block->mailboxes.arena);
    block->mailboxes = (Mailboxes){.arena = block->mailboxes.arena};
}
