/* Short ways to issue the commonest instructions on the fast path.
 *
 * issue.h can issue anything. But a straight-line op (LoweredOp.is_straight_line), in a warp that
 * has not diverged, has no predicate, no SIMT stack to update and no barrier, and the next op is
 * simply the one after it. A memory access of that kind takes ISSUE_PATH_ACCESS.
 *
 * Straight-line arithmetic takes ISSUE_PATH_STRAIGHT. Its values affect neither timing nor another
 * warp, so computing them is deferred (deferred.c) until the warp comes to an instruction of
 * another kind. The seven instructions that make an address then touch the warp's registers once,
 * together with the load.
 *
 * ISSUE_PATH_CHAINED defers loads from shared memory too. An unrolled loop has chains of such
 * loads, whose addresses differ only by a constant:
 *
 *     ld.shared.f32 a, [row]
 *     fma.rn.f32 sum, a, a, sum
 *     ld.shared.f32 b, [row+4]
 *
 * A constant only rotates the banks, so each load of a chain costs the same. The first load is done
 * at once. If the rest lie inside shared memory too, it opens the chain, and they are deferred.
 * Their values stay right as long as nobody writes to shared memory, so a block computes its
 * deferred loads before any such store. */
#pragma once

#include "timing/issue.h"

INLINE void fast_begin_issue(const SmTick *tick, WarpSlot *slot, const DecodedOp *decoded,
                             int64_t interval) {
    issue_occupy_group(tick, issue_tag_group(decoded->issue_tags[slot->scheduler]), NULL, 1,
                       interval);
    issue_begin_turn(tick, slot, decoded->line);
}

/* SASS that waits for no scoreboard barrier depends only on the entry of its stall count. A load of
 * an open chain gets the tag of ISSUE_PATH_CHAINED, which is one more than its own. */
INLINE void fast_await_next_op(const SmTick *tick, WarpSlot *slot, const DecodedOp *next,
                               bool is_sass) {
    ScoreboardEntry last = is_sass && next->awaits == AWAITS_RESULTS
                               ? scoreboard_latest_of(slot, next->dependences, 1)
                               : scoreboard_latest_of(slot, next->dependences, USUAL_DEPENDENCES);
    scoreboard_await_operands(tick->sm, slot, next->op, next->awaits, last, next->line,
                              tick->now + 1, tick->now);
    size_t tag = (size_t)next->issue_tags[slot->scheduler] +
                 ((next->continues_chain & slot->fast.open_chains) != 0);
    fast_wait_for_pipe(tick->sm, slot, tag);
}

/* Keeps the cost of a load for the rest of its chain. The chain stays closed if a later load would
 * fault, or if the cost does not fit in a ChainCost. */
INLINE void fast_open_chain(const SmTick *tick, WarpSlot *slot, const DecodedOp *decoded,
                            const Access *access, const MemoryResponse *response, IssueCost cost) {
    bool is_open = (int64_t)access->lowest + decoded->lowest >= 0 &&
                   (int64_t)access->highest + decoded->highest + access->bytes <=
                       tick->sim->grid.shared_bytes &&
                   cost.interval <= UINT8_MAX && cost.ready - tick->now <= UINT16_MAX;
    slot->fast.open_chains =
        (uint8_t)((slot->fast.open_chains & ~bit(decoded->chain)) | is_open << decoded->chain);
    slot->fast.chains[decoded->chain] =
        (ChainCost){.latency = (uint16_t)(cost.ready - tick->now),
                    .interval = (uint8_t)cost.interval,
                    .passes = (uint8_t)response->passes,
                    .conflicts = (uint8_t)response->conflicts,
                    .grouping = access->lanes == UINT32_MAX ? access->grouping : GROUPS_SCATTERED};
}

INLINE void fast_issue_access(const SmTick *tick, WarpSlot *slot, const DecodedOp *decoded) {
    Accesses accesses;
    MemoryResponse responses[MAX_ACCESSES];
    execute_straight_line_access(&slot->warp, decoded->op, &accesses);
    slot->warp.last_pc = slot->warp.top.pc++;
    IssueCost cost = lsu_time_accesses(tick->sim, tick->sm, slot, decoded->op, &accesses,
                                       decoded->interval, responses);
    if (decoded->chain >= 0 && accesses.count)
        fast_open_chain(tick, slot, decoded, accesses.items, responses, cost);
    fast_begin_issue(tick, slot, decoded, cost.interval);
    issue_count_pipe_use(tick->sim, decoded->pipe, cost.interval);
    issue_count(decoded->line, 1, count_bits(slot->warp.top.lanes));
    issue_record_results(tick, slot, decoded->op, slot->scheduler, NULL, &cost);
    fast_await_next_op(tick, slot, decoded + 1, false);
    tick->sim->timing->counters.instructions++;
}

INLINE IssueCost fast_chained_cost(const SmTick *tick, const WarpSlot *slot,
                                   const DecodedOp *decoded) {
    ChainCost each = slot->fast.chains[decoded->chain];
    tick->sm->fast.with_deferred_loads |= bit(slot->number);
    issue_count_pipe_use(tick->sim, decoded->pipe, each.interval);
    lsu_count_shared(decoded->line, each.passes, each.conflicts);
    return (IssueCost){
        .interval = each.interval, .ready = tick->now + each.latency, .reason = STALL_SHARED};
}

/* `is_chained` and `is_sass` are constants. A PTX instruction with one result leaves its pipe
 * before that result is in, so only the result is recorded. The caller counts the instruction. */
INLINE void fast_issue_deferred(const SmTick *tick, WarpSlot *slot, const DecodedOp *decoded,
                                bool is_chained, bool is_sass) {
    IssueCost cost = is_chained ? fast_chained_cost(tick, slot, decoded)
                                : issue_cost_fixed(decoded->interval, decoded->latency, tick->now);
    fast_begin_issue(tick, slot, decoded, cost.interval);
    if (UNLIKELY(!decoded->sets_one_entry)) {
        issue_record_results(tick, slot, decoded->op, slot->scheduler, NULL, &cost);
    } else if (is_sass) {
        scoreboard_note_latest(slot, STALL_CONTROL, tick->now + cost.interval);
        control_bits_apply(tick, slot, slot->scheduler,
                           (ControlBits){.stall = decoded->stall,
                                         .yields = decoded->yields,
                                         .write_barrier = NO_SCOREBOARD_BARRIER,
                                         .read_barrier = NO_SCOREBOARD_BARRIER},
                           decoded->dependences[0],
                           decoded->reads_constant ? decoded->op->constant_offset : -1, &cost);
    } else {
        scoreboard_reserve(slot, decoded->dependences[0], cost.reason, cost.ready);
    }
    slot->fast.deferred++;
    slot->warp.top.pc++;
    fast_await_next_op(tick, slot, decoded + 1, is_sass);
}
