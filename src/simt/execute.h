/* One step of a warp: what its next instruction does to values and to its place in the code.
 * Nothing here knows how long that takes. */
#pragma once

#include "simt/control/barriers.h"
#include "simt/control/calls.h"
#include "simt/control/exchange.h"
#include "simt/control/jumps.h"
#include "simt/control/loops.h"
#include "simt/control/paths.h"
#include "simt/memory/access.h"
#include "simt/semantics/perform.h"

typedef struct {
    Set enabled; /* the lanes whose guard is true */
    bool spins;  /* the warp has turned out to loop in vain, so the engine looks for a deadlock */
} Step;

INLINE void compute(const Warp *warp, const Op *op, Set enabled) {
    op->compute(op, &warp->frames[0], half_of(enabled, 0));
    if (enabled > UINT32_MAX)
        op->compute(op, &warp->frames[1], half_of(enabled, 1));
}

INLINE void compute_parts(const Warp *warp, const Op *op) {
    for (int i = 0; i < op->part_count; i++)
        op->parts[i].compute(&op->parts[i], warp->frames, half_of(warp->path.lanes, 0));
}

/* That many straight ops, which need none of what `execute` looks at. */
INLINE void compute_straight(const Warp *warp, const Op *op, int count) {
    for (const Op *end = op + count; op < end; op++) {
        compute_parts(warp, op);
        if (op->action == DO_COMPUTE)
            op->compute(op, warp->frames, half_of(warp->path.lanes, 0));
    }
}

/* The same for one access that flows. */
INLINE void access_flowing(Warp *warp, const Op *op, Accesses *accesses) {
    compute_parts(warp, op);
    access_memory(warp, op, warp->path.lanes, accesses);
}

INLINE void prepare_operands(Warp *warp, const Op *op) {
    if (op->reads_clock)
        refresh_clock(warp);
    compute_parts(warp, op);
}

INLINE bool take_branch(Warp *warp, const Op *op, Set taken) {
    int pc = warp->path.pc, target = op->instruction->target;
    if (taken == 0 || taken == warp->path.lanes)
        warp->path.pc = taken ? target : pc + 1;
    else
        diverge(warp, op, taken);
    if (warp->depth | op->may_split)
        settle_paths(warp);
    return taken && target <= pc && go_round(warp, taken);
}

/* `op` is the warp's next. If that reaches memory, `accesses` gets where. */
INLINE Step execute(Warp *warp, const Op *op, Accesses *accesses) {
    if (op->prepares)
        prepare_operands(warp, op);
    Set enabled = enabled_lanes(warp, op, warp->path.lanes);
    warp->last_pc = warp->path.pc;
    switch (op->action) {
    case DO_NOTHING: break;
    case DO_COMPUTE: compute(warp, op, enabled); break;
    case DO_ACCESS: access_memory(warp, op, enabled, accesses); break;
    case DO_EXCHANGE: exchange(warp, op, enabled); break;
    case DO_BARRIER: reach_barrier(warp, op, enabled); break;
    case DO_BRANCH: return (Step){enabled, take_branch(warp, op, enabled)};
    case DO_JUMP:
        if (op->effects & JUMPS) {
            jump(warp, op, enabled);
            return (Step){enabled, false};
        }
        enabled = branching_together(warp, op, enabled);
        return (Step){enabled, take_branch(warp, op, enabled)};
    case DO_CALL: call_or_return(warp, op, enabled); return (Step){enabled, false};
    case DO_PERFORM: perform(warp, op, enabled, accesses); break;
    }
    warp->path.pc++;
    if (warp->depth | op->may_split)
        settle_paths(warp);
    return (Step){enabled, false};
}
