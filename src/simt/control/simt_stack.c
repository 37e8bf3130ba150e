/* Divergence and reconvergence, by a SIMT stack.
 *
 * A warp issues one instruction at a time for all its lanes. When the lanes disagree at a branch,
 * the warp has to run one side after the other, and should run them together again as soon as it
 * can.
 *
 * A stack entry is an active mask, a pc, and the pc at which its lanes reconverge with others. The
 * warp runs the top entry. At a divergent branch, that entry becomes a reconvergence entry: its pc
 * moves to the branch's immediate post-dominator, the first instruction that both sides must reach,
 * and an entry for each side is pushed. A side is popped when it reaches its reconvergence pc. With
 * four lanes, of which 2 and 3 take the branch,
 *
 *     1  @p bra else        the stack after line 1, top first:
 *     2  add ...                lanes 0 1      at 2, until 5     runs lines 2 and 3
 *     3  bra done               lanes 2 3      at 4, until 5     then runs line 4
 *     4  else: mul ...          lanes 0 1 2 3  at 5              the reconvergence entry
 *     5  done: st ...
 *
 * Under `divergence = stack`, as on GPUs before Volta, that is all: only the top entry ever runs,
 * so a side that spins until the other side acts spins for ever.
 *
 * Under `independent` (Volta's independent thread scheduling) the order is the same until the top
 * entry cannot go on: it is at a barrier, needs lanes that are elsewhere for a .sync instruction
 * (collectives.c), or spins (spin_detection.c). Then other lanes move to the top: a waiting side if
 * there is one, or else the lanes at a reconvergence point, which then go on without the rest. */
#include "simt/control/simt_stack.h"

#include "simt/control/collectives.h"
#include "simt/control/deadlock.h"

#include <assert.h>

/* All of a warp's entries in one array, with the top entry last. A warp keeps its top entry apart,
 * so open_stack copies it into the array, and close_stack copies it back. */
typedef struct {
    SimtEntry *entries;
    int count;
} SimtStack;

static SimtStack open_stack(Warp *warp) {
    SimtStack stack = {warp->stack, warp->depth + 1};
    stack.entries[stack.count - 1] = warp->top;
    return stack;
}

static SimtEntry *top(const SimtStack *stack) {
    return &stack->entries[stack->count - 1];
}

static void close_stack(Warp *warp, const SimtStack *stack) {
    assert(stack->count > 0 && stack->count <= simt_stack_capacity(warp->grid));
    warp->top = *top(stack);
    warp->depth = (uint8_t)(stack->count - 1);
}

void simt_stack_split(Warp *warp, int reconvergence_pc) {
    assert(warp->depth + 2 <= simt_stack_capacity(warp->grid));
    /* If the sides reconverge where the top entry ends anyway, they need no new reconvergence
     * entry. */
    if (reconvergence_pc != warp->top.reconvergence_pc || warp->top.calls) {
        warp->stack[warp->depth] = warp->top;
        warp->stack[warp->depth++].pc = reconvergence_pc;
    }
    warp->spin.diverged_pc = warp->top.pc;
    warp->top = (SimtEntry){.reconvergence_pc = reconvergence_pc};
}

void simt_stack_push(Warp *warp, int pc, int calls, Bitmask lanes) {
    if (warp->top.lanes)
        warp->stack[warp->depth++] = warp->top;
    assert(warp->depth < simt_stack_capacity(warp->grid));
    warp->top = (SimtEntry){
        .pc = pc, .reconvergence_pc = warp->top.reconvergence_pc, .calls = calls, .lanes = lanes};
}

void simt_stack_diverge(Warp *warp, const LoweredOp *op, Bitmask taken) {
    SimtEntry parent = warp->top;
    assert(taken && taken != parent.lanes && !(taken & ~parent.lanes));
    int target = op->instruction->target, reconvergence_pc = op->instruction->reconvergence_pc;
    warp->grid->state.divergent_branches++;
    if (target == parent.pc + 1) {
        warp->top.pc = target;
        return;
    }
    simt_stack_split(warp, reconvergence_pc);
    if (target != reconvergence_pc)
        simt_stack_push(warp, target, 0, taken);
    if (parent.pc + 1 != reconvergence_pc)
        simt_stack_push(warp, parent.pc + 1, 0, parent.lanes & ~taken);
}

int simt_stack_lane_pc(const Warp *warp, int lane) {
    if (has_bit(warp->top.lanes, lane))
        return warp->top.pc;
    for (int i = warp->depth - 1; i >= 0; i--)
        if (has_bit(warp->stack[i].lanes, lane))
            return warp->stack[i].pc;
    return warp->grid->code.length;
}

Bitmask simt_stack_live_lanes(const Warp *warp) {
    Bitmask lanes = warp_has_instructions(warp) ? warp->top.lanes : 0;
    for (int i = 0; i < warp->depth; i++)
        lanes |= warp->stack[i].lanes;
    return lanes;
}

/* Returns the lanes that stand at this entry's pc, and are not away in an entry above it. */
static Bitmask present_lanes(const SimtStack *stack, int index) {
    Bitmask lanes = stack->entries[index].lanes;
    for (int above = index + 1; above < stack->count; above++)
        lanes &= ~stack->entries[above].lanes;
    return lanes;
}

/* Drops empty entries, and reconvergence entries that wait for only one other entry. */
static void remove_redundant_entries(SimtStack *stack) {
    int kept = 0;
    for (int i = 0; i < stack->count; i++) {
        SimtEntry entry = stack->entries[i];
        int duplicate = i + 1;
        while (duplicate < stack->count && stack->entries[duplicate].lanes != entry.lanes)
            duplicate++;
        if (duplicate < stack->count) {
            stack->entries[duplicate].reconvergence_pc = entry.reconvergence_pc;
            stack->entries[duplicate].calls += entry.calls;
        } else if (entry.lanes) {
            stack->entries[kept++] = entry;
        }
    }
    stack->count = kept;
}

/* Moves some of the `allowed` lanes to the top: the side that has waited longest if there is one,
 * or else the lanes at the innermost reconvergence point. Returns false if no such lane is on the
 * stack. */
static bool bring_to_top(SimtStack *stack, Bitmask allowed) {
    int chosen = -1;
    for (int i = 0; i < stack->count; i++) {
        Bitmask present = present_lanes(stack, i);
        if (present & allowed)
            chosen = i;
        if ((present & allowed) && present == stack->entries[i].lanes)
            break;
    }
    if (chosen < 0)
        return false;
    SimtEntry promoted = stack->entries[chosen];
    promoted.lanes = present_lanes(stack, chosen) & allowed;
    stack->entries[chosen].lanes &= ~promoted.lanes;
    stack->entries[stack->count++] = promoted;
    remove_redundant_entries(stack);
    return true;
}

/* Merges into the top entry the `allowed` lanes that stand at its pc. Nothing merges in a
 * subroutine, since the lanes may have called it from different places. */
static void merge_into_top(const Warp *warp, SimtStack *stack, Bitmask allowed) {
    SimtEntry leader = *top(stack);
    if (kernel_in_subroutine(warp->grid->launch->kernel, leader.pc))
        return;
    Bitmask merged = 0;
    for (int i = 0; i + 1 < stack->count; i++)
        if (stack->entries[i].pc == leader.pc && !(stack->entries[i].lanes & leader.lanes))
            merged |= present_lanes(stack, i) & allowed;
    for (SimtEntry *entry = stack->entries; merged && entry < stack->entries + stack->count;
         entry++)
        entry->lanes = entry->lanes & leader.lanes ? entry->lanes | merged : entry->lanes & ~merged;
    if (merged)
        remove_redundant_entries(stack);
}

/* Pops the entries that have reached their reconvergence pc or the end of the kernel. */
static void pop_reconverged(SimtStack *stack, int end) {
    while (stack->count > 1) {
        SimtEntry entry = *top(stack);
        bool reconverges = entry.pc == entry.reconvergence_pc && !entry.calls;
        if (!reconverges && entry.pc != end)
            return;
        stack->count--;
        /* Lanes that exit in a subroutine never reach the reconvergence entries that wait for
         * them. */
        for (int i = 0; i < stack->count && !reconverges; i++)
            stack->entries[i].lanes &= ~entry.lanes;
        if (!reconverges)
            remove_redundant_entries(stack);
        if (stack->count == 0)
            stack->entries[stack->count++] = entry;
    }
}

/* If the top entry stands at a .sync instruction, returns the members that it still waits for. */
static Bitmask wait_at_collective(Warp *warp, SimtStack *stack) {
    Bitmask lanes = top(stack)->lanes;
    const LoweredOp *op = &warp->grid->code.ops[top(stack)->pc];
    bool arrives = op->has_member_mask && !(lanes & warp->at_barrier) &&
                   (lanes & ~(warp->at_sync | warp->sync_done));
    if (!arrives && !warp->at_sync)
        return 0;
    if (arrives)
        merge_into_top(warp, stack,
                       ~warp->at_barrier &
                           (op->instruction->modifiers.is_bsync
                                ? collective_member_mask(warp, op, lowest_bit(lanes))
                                : ~(Bitmask)0));
    close_stack(warp, stack);
    if (arrives)
        collective_arrive(warp);
    return warp->at_sync ? collective_complete(warp) : 0;
}

/* Pops and reorders entries until the top entry can run, or until it is clear that no lane can. */
static void find_runnable_lanes(Warp *warp, SimtStack *stack) {
    bool blocked = false;
    for (;;) {
        pop_reconverged(stack, warp->grid->code.length);
        if (!warp->grid->independent)
            break;
        Bitmask missing = wait_at_collective(warp, stack),
                waiting = warp->at_barrier | warp->at_sync;
        blocked =
            (top(stack)->lanes & waiting) || (waiting && top(stack)->pc == warp->grid->code.length);
        if (!(top(stack)->lanes & waiting) ||
            !(bring_to_top(stack, missing & ~waiting) || bring_to_top(stack, ~waiting) ||
              (warp->at_sync && collective_abandon_bsync(warp))))
            break;
    }
    close_stack(warp, stack);
    if (warp->grid->independent)
        warp->blocked = blocked && !warp->at_sync;
    if (blocked && warp->at_sync)
        deadlock_report_missing_member(warp);
}

void simt_stack_update(Warp *warp) {
    const LoweredCode *code = &warp->grid->code;
    int pc = warp->top.pc;
    if (pc != warp->top.reconvergence_pc && pc != code->length && !code->ops[pc].has_member_mask &&
        !(warp->top.lanes & (warp->at_barrier | warp->at_sync)))
        return;
    SimtStack stack = open_stack(warp);
    find_runnable_lanes(warp, &stack);
}

void simt_stack_yield(Warp *warp) {
    SpinDetector *spin = &warp->spin;
    if (warp->at_sync)
        collective_abandon_bsync(warp);
    SimtStack stack = open_stack(warp);
    Bitmask others = ~(warp->top.lanes | warp->at_barrier | warp->at_sync);
    spin->yielded |= warp->top.lanes;
    /* Every side has a turn, and every reconvergence point lets its lanes go, before any lanes have
     * a second turn. */
    if (!bring_to_top(&stack, others & ~spin->yielded)) {
        spin->yielded = 0;
        bring_to_top(&stack, others);
    }
    find_runnable_lanes(warp, &stack);
}

void simt_stack_leave_barrier(Warp *warp) {
    warp->at_barrier = 0;
    warp->blocked = false;
    if (!warp->grid->independent || !(warp->depth || warp->grid->code.has_predicated_sync))
        return;
    SimtStack stack = open_stack(warp);
    merge_into_top(warp, &stack, ~(Bitmask)0);
    find_runnable_lanes(warp, &stack);
}
