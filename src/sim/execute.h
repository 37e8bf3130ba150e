/* What issuing an instruction does to values and to the warp's place in the code. */
#pragma once

#include "sim/access.h"
#include "sim/blocks.h"
#include "sim/exchange.h"
#include "sim/loops.h"
#include "sim/paths.h"
#include "sim/waits.h"

typedef struct {
    Set enabled;
    int64_t hold;
    Cycle ready;
    Wait wait;
} Effect;

INLINE void compute(const Seat *seat, const Op *op, Set enabled) {
    op->compute(op, &seat->warp->frames[0], half_of(enabled, 0));
    if (seat->sim->halves > 1)
        op->compute(op, &seat->warp->frames[1], half_of(enabled, 1));
}

INLINE void take_branch(const Seat *seat, const Op *op, Set taken) {
    Path *path = &seat->warp->path;
    int pc = path->pc, target = op->instruction->target;
    if (taken == 0 || taken == path->lanes)
        path->pc = taken ? target : pc + 1;
    else
        diverge(seat, op, taken);
    if (seat->warp->depth)
        settle_paths(seat);
    if (taken && target <= pc)
        go_round(seat, taken);
}

INLINE void touch_memory(const Seat *seat, const Op *op, Access *access, Effect *effect) {
    /* A load with no lane asks nothing of memory. */
    Cost cost = {seat->now + effect->hold, 1, op->op_class == CLASS_SHARED};
    if (effect->enabled)
        cost = access_memory(seat, op, effect->enabled, effect->hold, access);
    if (op->op_class == CLASS_INT)
        return;
    effect->hold *= cost.passes;
    effect->ready = cost.ready;
    effect->wait = cost.only_shared ? WAIT_SHARED : WAIT_MEMORY;
}

INLINE Effect execute(const Seat *seat, const Op *op, int64_t hold, int64_t latency,
                      Access *access) {
    Warp *warp = seat->warp;
    Effect effect = {warp->path.lanes, hold, seat->now + MAX(latency, hold), WAIT_RESULT};
    if (op->guarded)
        effect.enabled &= true_lanes(seat, op, READ_GUARD);
    if (op->reads_clock)
        refresh_clock(seat);
    warp->last_pc = warp->path.pc;
    switch (op->action) {
    case DO_NOTHING: break;
    case DO_COMPUTE: compute(seat, op, effect.enabled); break;
    case DO_ACCESS: touch_memory(seat, op, access, &effect); break;
    case DO_EXCHANGE: exchange(seat, op, effect.enabled); break;
    case DO_BARRIER: reach_barrier(seat, op); break;
    case DO_BRANCH: take_branch(seat, op, effect.enabled); return effect;
    case DO_TRAP:
        if (effect.enabled)
            stop_run(seat, OUTCOME_FAULT, lowest_bit(effect.enabled), warp->path.pc,
                     "an assertion failed, or the kernel reached a trap");
        break;
    }
    warp->path.pc++;
    if (warp->depth)
        settle_paths(seat);
    return effect;
}
