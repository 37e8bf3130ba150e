/* The control bits of machine code.
 *
 * The scoreboard of waits.h serves here too. It has no entry for a register, but one for the stall
 * count, which every instruction needs, and one for each counter. A counter is zero once all that
 * raised it are done, so its entry is the latest of their cycles. In
 *
 *     LDG  R2, [R4]       stall 1, raises counter 2        issues in 0, arrives in 400
 *     LDG  R3, [R6]       stall 2, raises counter 2        issues in 1, arrives in 250
 *     FADD R0, R3, R3     waits for counter 2
 *
 * the sum waits until 400, though the one load that it needs has long been in. */
#pragma once

#include "timing/lsu.h"
#include "timing/scoreboard.h"

/* DEPBAR can wait for all but the newest few, so those times move along by one entry. */
INLINE void control_bits_raise_barrier(const Sim *sim, WarpSlot *slot, int barrier,
                                       StallReason reason, Cycle until) {
    const SassInfo *sass = sim->grid.launch->kernel->sass;
    ScoreboardEntry *entries =
        &slot->scoreboard[sim->grid.code.registers[sass->scoreboard_barriers[barrier].first].entry];
    for (int i = sass->scoreboard_barriers[barrier].depth - 1; i > 0; i--)
        entries[i] = entries[i - 1];
    entries[0] = MAX(entries[0], (ScoreboardEntry)until * STALL_REASONS + reason);
    scoreboard_note_latest(slot, reason, until);
}

/* The cycles until the SM's constant cache has that part of the banks. */
INLINE int64_t constant_cache_delay(const Sim *sim, Sm *sm, int64_t offset, Cycle now) {
    uint32_t tag = (uint32_t)(offset / CONSTANT_LINE_BYTES + 1);
    if (tag != sm->last_constant_line.tag) {
        CacheLine *line = cache_touch(sm->constant_cache, tag);
        if (!line->valid)
            cache_fill(line, 1, now, now + sim->gpu.constant_miss, LEVEL_L2);
        sm->last_constant_line = *line;
    }
    return MAX(sm->last_constant_line.arrives - now, 0);
}

/* After an issue. A constant that is not at hand delays the result, or if that has no counter, the
 * warp. */
INLINE void control_bits_apply(const Sim *sim, Sm *sm, WarpSlot *slot, const Op *op,
                               const Accesses *accesses, IssueCost *cost) {
    const ControlBits control = op->instruction->control;
    Cycle now = sim->grid.state.now, stalls_until = now + MAX(control.stall, 1);
    bool is_indexed =
        accesses && op->op_class == CLASS_CONSTANT && op->action == DO_ACCESS && accesses->count;
    if (sim->constant_cache.sets && (is_indexed || op->constant_offset >= 0))
        *(control.write_barrier == NO_SCOREBOARD_BARRIER ? &stalls_until : &cost->ready) +=
            constant_cache_delay(
                sim, sm, is_indexed ? (int32_t)accesses->items->lowest : op->constant_offset, now);
    if (control.write_barrier != NO_SCOREBOARD_BARRIER)
        control_bits_raise_barrier(sim, slot, control.write_barrier, cost->reason, cost->ready);
    if (control.read_barrier != NO_SCOREBOARD_BARRIER)
        control_bits_raise_barrier(sim, slot, control.read_barrier, STALL_RESULT,
                                   now + cost->interval + sim->gpu.operand_latency);
    slot->scoreboard[op->dependences[0]] =
        (ScoreboardEntry)stalls_until * STALL_REASONS + STALL_RESULT;
}
