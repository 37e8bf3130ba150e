/* Short routes for the commonest instructions on a plain machine.
 *
 * issue.h can issue anything. But an op that flows (Op.flows), in a warp that has not diverged, has
 * no guard, no path to settle and no barrier, and the next op is simply the one after it. An access
 * of that kind takes the first short route.
 *
 * Straight arithmetic takes the second. It changes nothing that the clock or another warp could
 * see, so its values are put off until the warp catches up (deferred.c), before its next other
 * instruction. The seven instructions that make an address then touch the warp's registers once,
 * with the load.
 *
 * The third puts off loads from shared memory too. An unrolled loop has chains of them, whose
 * addresses differ only by a constant:
 *
 *     ld.shared.f32 a, [row]
 *     fma.rn.f32 sum, a, a, sum
 *     ld.shared.f32 b, [row+4]
 *
 * A constant only turns the banks round, so each load of a chain costs the same. The first is done
 * at once, and if the rest lie inside shared memory too, it opens the chain's route for them. Their
 * values stay right as long as nobody writes there, so a block catches up before any such store. */
#pragma once

#include "timing/issue.h"

/* Once the state has its place. */
void decode_kernel(Sim *sim, Arena *arena);

INLINE const DecodedOp *decoded_op_next(const Sim *sim, const WarpSlot *slot) {
    return &sim->decoded_ops[slot->warp.top.pc];
}

INLINE void fast_begin_issue(const SmTick *tick, WarpSlot *slot, const DecodedOp *decoded,
                             int64_t interval) {
    tick->sm->group_free_at[issue_tag_group(decoded->issue_tags[slot->scheduler])] =
        tick->now + interval;
    issue_begin_turn(tick, slot, decoded->line);
}

/* Machine code that awaits no counter needs only the entry of its stall count. */
INLINE void fast_await_next_op(const SmTick *tick, WarpSlot *slot, const DecodedOp *next,
                               bool is_sass) {
    ScoreboardEntry last = slot->scoreboard[next->dependences[0]];
    if (!is_sass || next->awaits != AWAITS_RESULTS)
#pragma GCC unroll 4
        for (int i = 1; i < USUAL_DEPENDENCES; i++)
            last = MAX(last, slot->scoreboard[next->dependences[i]]);
    Cycle wake =
        scoreboard_await_operands(slot, next->op, next->awaits, last, next->line, tick->now + 1);
    wheel_add(&tick->sm->wakeups, slot->number, wake, tick->now);
    size_t tag = (size_t)next->issue_tags[slot->scheduler] +
                 ((next->continues_chain & slot->open_chains) != 0);
    fast_wait_for_pipe(tick->sm, slot, tag);
}

INLINE void fast_open_chain(const SmTick *tick, WarpSlot *slot, const DecodedOp *decoded,
                            const Access *access, const MemoryResponse *response, IssueCost cost) {
    bool is_open = (int64_t)access->lowest + decoded->lowest >= 0 &&
                   (int64_t)access->highest + decoded->highest + access->bytes <=
                       tick->sim->grid.shared_bytes &&
                   (cost.interval | (cost.ready - tick->now)) <= UINT16_MAX &&
                   response->conflicts <= UINT8_MAX;
    slot->open_chains =
        (uint8_t)((slot->open_chains & ~bit(decoded->chain)) | is_open << decoded->chain);
    slot->chains[decoded->chain] =
        (ChainCost){(uint16_t)cost.interval, (uint16_t)(cost.ready - tick->now),
                    (uint16_t)response->passes, (uint8_t)response->conflicts,
                    access->lanes == UINT32_MAX ? access->grouping : GROUPS_SCATTERED};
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
    *decoded->pipe_busy_cycles += cost.interval;
    issue_count(decoded->line, slot->warp.top.lanes);
    issue_record_results(tick, slot, decoded->op, slot->scheduler, NULL, &cost);
    fast_await_next_op(tick, slot, decoded + 1, false);
    tick->sim->chip->counters.instructions++;
}

INLINE IssueCost fast_chained_cost(const SmTick *tick, const WarpSlot *slot,
                                   const DecodedOp *decoded) {
    ChainCost each = slot->chains[decoded->chain];
    tick->sm->with_deferred_loads |= bit(slot->number);
    *decoded->pipe_busy_cycles += each.interval;
    decoded->line->shared_requests++;
    decoded->line->passes += each.passes;
    decoded->line->conflicts += each.conflicts;
    return (IssueCost){each.interval, tick->now + each.latency, STALL_SHARED};
}

/* `is_chained` and the kernel's `is_sass` are constants. With one result, the warp's hold on
 * the unit ends before that is in, and needs no noting. The caller counts the instruction. */
INLINE void fast_issue_deferred(const SmTick *tick, WarpSlot *slot, const DecodedOp *decoded,
                                bool is_chained, bool is_sass) {
    IssueCost cost =
        is_chained ? fast_chained_cost(tick, slot, decoded)
                   : (IssueCost){decoded->interval, tick->now + decoded->latency, STALL_RESULT};
    fast_begin_issue(tick, slot, decoded, cost.interval);
    if (UNLIKELY(!decoded->entry)) {
        issue_record_results(tick, slot, decoded->op, slot->scheduler, NULL, &cost);
    } else if (is_sass) {
        if (decoded->reads_constant)
            cost.ready +=
                constant_cache_delay(tick->sim, tick->sm, decoded->op->constant_offset, tick->now);
        scoreboard_note_latest(slot, STALL_CONTROL, tick->now + cost.interval);
        policy_note_yield(sm_tick_scheduler_state(tick, slot->scheduler), slot, decoded->yields);
        scoreboard_reserve(slot, decoded->entry, STALL_RESULT, cost.ready);
    } else {
        scoreboard_reserve(slot, decoded->entry, cost.reason, cost.ready);
    }
    slot->deferred++;
    slot->warp.top.pc++;
    fast_await_next_op(tick, slot, decoded + 1, is_sass);
}
