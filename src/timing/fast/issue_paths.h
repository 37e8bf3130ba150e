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
void plan_routes(Sim *sim, Arena *arena);

INLINE const DecodedOp *next_plain_op(const Sim *sim, const WarpSlot *slot) {
    return &sim->decoded_ops[slot->warp.top.pc];
}

INLINE void take_unit(const SmTick *visit, WarpSlot *slot, const DecodedOp *plain, int64_t hold) {
    visit->sm->pool_free[booked_pool(plain->bookings[slot->home])] = visit->now + hold;
    begin_turn(visit, slot, plain->line);
}

/* Machine code that awaits no counter needs only the entry of its stall count. */
INLINE void book_next(const SmTick *visit, WarpSlot *slot, const DecodedOp *next, bool is_sass) {
    ScoreboardEntry last = slot->scoreboard[next->dependences[0]];
    if (!is_sass || next->awaits != AWAITS_RESULTS)
#pragma GCC unroll 4
        for (int i = 1; i < USUAL_DEPENDENCES; i++)
            last = MAX(last, slot->scoreboard[next->dependences[i]]);
    Cycle wake = await_operands(slot, next->op, next->awaits, last, next->line, visit->now + 1);
    wheel_add(&visit->sm->wakes, slot->number, wake, visit->now);
    size_t booking =
        (size_t)next->bookings[slot->home] + ((next->follows & slot->open_chains) != 0);
    book_plain(visit->sm, slot, booking);
}

INLINE void open_chain(const SmTick *visit, WarpSlot *slot, const DecodedOp *plain,
                       const Access *access, const MemoryResponse *response, IssueCost cost) {
    bool is_open = (int64_t)access->lowest + plain->lowest >= 0 &&
                   (int64_t)access->highest + plain->highest + access->bytes <=
                       visit->sim->grid.shared_bytes &&
                   (cost.hold | (cost.ready - visit->now)) <= UINT16_MAX &&
                   response->conflicts <= UINT8_MAX;
    slot->open_chains =
        (uint8_t)((slot->open_chains & ~bit(plain->chain)) | is_open << plain->chain);
    slot->chains[plain->chain] =
        (ChainCost){(uint16_t)cost.hold, (uint16_t)(cost.ready - visit->now),
                    (uint16_t)response->passes, (uint8_t)response->conflicts,
                    access->lanes == UINT32_MAX ? access->grouping : GROUPS_SCATTERED};
}

INLINE void issue_access(const SmTick *visit, WarpSlot *slot, const DecodedOp *plain) {
    Accesses accesses;
    MemoryResponse responses[MAX_ACCESSES];
    execute_straight_line_access(&slot->warp, plain->op, &accesses);
    slot->warp.last_pc = slot->warp.top.pc++;
    IssueCost cost =
        time_accesses(visit->sim, visit->sm, slot, plain->op, &accesses, plain->hold, responses);
    if (plain->chain >= 0 && accesses.count)
        open_chain(visit, slot, plain, accesses.items, responses, cost);
    take_unit(visit, slot, plain, cost.hold);
    *plain->pipe_busy_cycles += cost.hold;
    count_issue(plain->line, slot->warp.top.lanes);
    await_issued(visit, slot, plain->op, slot->home, NULL, &cost);
    book_next(visit, slot, plain + 1, false);
    visit->sim->chip->counters.instructions++;
}

INLINE IssueCost chained_cost(const SmTick *visit, const WarpSlot *slot, const DecodedOp *plain) {
    ChainCost each = slot->chains[plain->chain];
    visit->sm->with_deferred_loads |= bit(slot->number);
    *plain->pipe_busy_cycles += each.hold;
    plain->line->shared_requests++;
    plain->line->passes += each.passes;
    plain->line->conflicts += each.conflicts;
    return (IssueCost){each.hold, visit->now + each.latency, STALL_SHARED};
}

/* `is_chained` and the kernel's `is_sass` are constants. With one result, the warp's hold on
 * the unit ends before that is in, and needs no noting. The caller counts the instruction. */
INLINE void issue_deferred(const SmTick *visit, WarpSlot *slot, const DecodedOp *plain,
                           bool is_chained, bool is_sass) {
    IssueCost cost = is_chained
                         ? chained_cost(visit, slot, plain)
                         : (IssueCost){plain->hold, visit->now + plain->latency, STALL_RESULT};
    take_unit(visit, slot, plain, cost.hold);
    if (UNLIKELY(!plain->entry)) {
        await_issued(visit, slot, plain->op, slot->home, NULL, &cost);
    } else if (is_sass) {
        if (plain->reads_constant)
            cost.ready +=
                constant_delay(visit->sim, visit->sm, plain->op->constant_offset, visit->now);
        note_latest(slot, STALL_CONTROL, visit->now + cost.hold);
        note_yield(scheduler_state(visit, slot->home), slot, plain->yields);
        await_result(slot, plain->entry, STALL_RESULT, cost.ready);
    } else {
        await_result(slot, plain->entry, cost.wait, cost.ready);
    }
    slot->deferred++;
    slot->warp.top.pc++;
    book_next(visit, slot, plain + 1, is_sass);
}
