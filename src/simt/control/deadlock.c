#include "simt/control/deadlock.h"

#include "simt/control/collectives.h"
#include "simt/control/simt_stack.h"
#include "simt/thread_names.h"

/* Whether the warp was found to spin, and memory has not changed since. */
static bool spins(const Warp *warp) {
    return warp->spin.spinning && warp->spin.progress_events == warp->grid->state.progress_events;
}

bool deadlock_block_is_stuck(const Block *block) {
    Bitmask spinners = 0, reached_by_some = 0, reached_by_all = ~(Bitmask)0;
    EACH_BIT (index, block->running | block->waiting) {
        const Warp *warp = block_warp(block, index);
        if (!spins(warp))
            continue;
        spinners |= bit(index);
        reached_by_some |= warp->spin.loop_barriers;
        reached_by_all &= warp->spin.loop_barriers;
    }
    EACH_BIT (index, block->waiting & ~spinners) {
        int number = block_warp(block, index)->arrival.barrier;
        if (has_bit(block->barriers[number].expected ? reached_by_some : reached_by_all, number))
            return false;
    }
    return spinners && !(block->running & ~spinners);
}

static Phrase name_of(const Warp *warp, int lane) {
    return thread_name(warp->grid->launch, warp_thread_index(warp, lane));
}

static Phrase place_of(const Warp *warp, int pc) {
    return instruction_place(warp->grid->launch->kernel, MIN(pc, warp->grid->code.length - 1));
}

/* Whether the instruction lies in the loop in which the warp spins. */
static bool in_loop(const Warp *warp, int pc) {
    int branch = warp->spin.back_edge_pc;
    return pc <= branch && pc >= warp->grid->code.ops[branch].instruction->target;
}

static bool polls_global_memory(const Warp *warp) {
    for (int pc = warp->spin.back_edge_pc; in_loop(warp, pc); pc--) {
        const Instruction *instruction = warp->grid->code.ops[pc].instruction;
        if ((instruction->effects & LOADS) && instruction->modifiers.space <= SPACE_GLOBAL)
            return true;
    }
    return false;
}

/* Under `divergence = stack`, returns the topmost entry with lanes that cannot run while the active
 * lanes spin. Returns null if there is no such entry. */
static const SimtEntry *waiting_entry(const Warp *warp) {
    for (int i = warp->grid->independent ? -1 : warp->depth - 1; i >= 0; i--)
        if (warp->stack[i].lanes & ~warp->top.lanes)
            return &warp->stack[i];
    return NULL;
}

typedef enum { CAUSE_UNKNOWN, CAUSE_NO_ROOM, CAUSE_DIVERGENCE } DeadlockCause;

/* Guesses why the warp spins. In a barrier across the grid, one thread of a block polls and the
 * rest of its warp merely waits for it, so the cause is the blocks that have no room to start. But
 * lanes that have left the spinning loop, as with a lock, or whose side of a branch has not run
 * yet, may well hold what the loop waits for, and then the cause is divergence. */
static DeadlockCause cause_of(const Warp *warp, int64_t waiting_blocks) {
    const SimtEntry *waiting = waiting_entry(warp);
    bool merely_wait =
        waiting && (waiting->lanes & warp->top.lanes) && !in_loop(warp, warp->spin.diverged_pc);
    if (waiting_blocks && (!waiting || merely_wait) && polls_global_memory(warp))
        return CAUSE_NO_ROOM;
    bool at_barrier = waiting && (warp->grid->code.ops[waiting->pc].effects & SYNCS_BLOCK);
    return waiting && !(merely_wait && at_barrier) ? CAUSE_DIVERGENCE : CAUSE_UNKNOWN;
}

static int rank(const Warp *warp, int64_t waiting_blocks) {
    return spins(warp) ? (int)cause_of(warp, waiting_blocks) : -1;
}

const Warp *deadlock_likelier_culprit(const Warp *one, const Warp *other, int64_t waiting_blocks) {
    return rank(other, waiting_blocks) > rank(one, waiting_blocks) ? other : one;
}

void deadlock_report_spinning(const Warp *warp, int64_t waiting_blocks) {
    Phrase reason = phrase("it loops and nothing changes any more");
    int64_t blocks = volume(warp->grid->launch->blocks);
    if (rank(warp, waiting_blocks) == CAUSE_NO_ROOM) {
        phrase_add(&reason,
                   "; %s of the grid's %s cannot start until others end, because no more fit on "
                   "the GPU at once, so a barrier across the grid never fills",
                   phrase_number(waiting_blocks).text, phrase_count(blocks, "block").text);
    } else if (rank(warp, waiting_blocks) == CAUSE_DIVERGENCE) {
        const SimtEntry *waiting = waiting_entry(warp);
        phrase_add(
            &reason,
            "; thread %s of its warp waits at %s until the loop ends, because divergence = stack",
            name_of(warp, lowest_bit(waiting->lanes & ~warp->top.lanes)).text,
            place_of(warp, waiting->pc).text);
    }
    warp_stop(warp, OUTCOME_DEADLOCK, lowest_bit(warp->top.lanes), warp->spin.back_edge_pc, "%s",
              reason.text);
}

void deadlock_report_missing_member(const Warp *warp) {
    int lane = lowest_bit(warp->at_sync), other = lowest_bit(collective_missing_lanes(warp, lane));
    int pc = simt_stack_lane_pc(warp, lane);
    bool at_barrier = has_bit(warp->at_barrier, other);
    warp_stop(warp, OUTCOME_DEADLOCK, lane, pc,
              "the mask of its %s names thread %s, which never comes: it waits at %s, at %s",
              instruction_mnemonic(warp->grid->code.ops[pc].instruction).text,
              name_of(warp, other).text,
              at_barrier ? "a barrier" : "a .sync instruction of another kind or mask",
              place_of(warp, simt_stack_lane_pc(warp, other) - at_barrier).text);
}

void deadlock_report_split_barrier(const Warp *warp, int lane, int barrier) {
    int other = lowest_bit(warp->at_barrier);
    warp_stop(warp, OUTCOME_DEADLOCK, lane, warp->top.pc,
              "it waits at barrier %d, but thread %s of its warp waits at barrier %d, at %s, and a "
              "warp arrives only as a whole",
              barrier, name_of(warp, other).text, warp->arrival.barrier,
              place_of(warp, simt_stack_lane_pc(warp, other) - 1).text);
}

void deadlock_report_dead_barrier(const Block *block) {
    const Warp *warp = block_warp(block, lowest_bit(block->waiting));
    const Barrier *barrier = &block->barriers[warp->arrival.barrier];
    int warp_size = block->grid->warp_size, lane = lowest_bit(warp->at_barrier);
    Phrase reason = phrase("it waits at barrier %d for ", warp->arrival.barrier);
    if (barrier->expected)
        phrase_add(&reason, "%s, of which %d have come",
                   phrase_count((int64_t)barrier->expected * warp_size, "thread").text,
                   barrier->arrived * warp_size);
    else
        phrase_add(&reason, "all the block's threads");
    Bitmask elsewhere = block->waiting & ~barrier->waiting;
    if (elsewhere) {
        const Warp *other = block_warp(block, lowest_bit(elsewhere));
        int theirs = lowest_bit(other->at_barrier);
        phrase_add(&reason, ", but thread %s waits at barrier %d, at %s",
                   name_of(other, theirs).text, other->arrival.barrier,
                   place_of(other, simt_stack_lane_pc(other, theirs) - 1).text);
    } else {
        phrase_add(&reason, ", and the block has no more that could");
    }
    warp_stop(warp, OUTCOME_DEADLOCK, lane, simt_stack_lane_pc(warp, lane) - 1, "%s", reason.text);
}
