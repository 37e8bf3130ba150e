/* One step of a warp: what its next instruction does to registers, to memory and to the SIMT stack.
 * Both engines inline this file. Nothing here knows how long a step takes. */
#pragma once

#include "simt/control/barriers.h"
#include "simt/control/call_stack.h"
#include "simt/control/collectives.h"
#include "simt/control/sass_branches.h"
#include "simt/control/simt_stack.h"
#include "simt/control/spin_detection.h"
#include "simt/memory/load_store.h"
#include "simt/op_handlers.h"

typedef struct {
    Bitmask enabled; /* the active lanes whose predicate is true */
    bool spins;      /* the warp was found to spin, so the engine should look for a deadlock */
} StepResult;

INLINE void execute_arithmetic(const Warp *warp, const LoweredOp *op, Bitmask enabled) {
    op->compute(op, &warp->files[0], slice_lanes(enabled, 0));
    if (enabled > UINT32_MAX)
        op->compute(op, &warp->files[1], slice_lanes(enabled, 1));
}

/* Runs the arithmetic that prepares the operands of a SASS instruction. */
INLINE void execute_micro_ops(const Warp *warp, const LoweredOp *op) {
    for (int i = 0; i < op->micro_op_count; i++)
        op->micro_ops[i].compute(&op->micro_ops[i], warp->files, slice_lanes(warp->top.lanes, 0));
}

/* Runs `count` straight-line arithmetic ops, which need none of the checks of warp_execute. The
 * caller advances the pc. */
INLINE void execute_alu_run(const Warp *warp, const LoweredOp *op, int count) {
    for (const LoweredOp *end = op + count; op < end; op++) {
        execute_micro_ops(warp, op);
        if (op->action == DO_COMPUTE)
            op->compute(op, warp->files, slice_lanes(warp->top.lanes, 0));
    }
}

/* Runs one straight-line load or store. The caller advances the pc. */
INLINE void execute_straight_line_access(Warp *warp, const LoweredOp *op, Accesses *accesses) {
    execute_micro_ops(warp, op);
    access_execute(warp, op, warp->top.lanes, accesses);
}

INLINE void execute_prologue(Warp *warp, const LoweredOp *op) {
    if (op->reads_clock)
        warp_refresh_clock(warp);
    execute_micro_ops(warp, op);
}

/* Returns whether the branch shows that the warp spins. */
INLINE bool execute_branch(Warp *warp, const LoweredOp *op, Bitmask taken) {
    int pc = warp->top.pc, target = op->instruction->target;
    if (taken == 0 || taken == warp->top.lanes)
        warp->top.pc = taken ? target : pc + 1;
    else
        simt_stack_diverge(warp, op, taken);
    if (warp->depth | op->may_split)
        simt_stack_update(warp);
    return taken && target <= pc && spin_check_back_edge(warp, taken);
}

/* Runs `op`, which is the warp's next instruction. If it uses memory, `accesses` gets the
 * addresses. */
INLINE StepResult warp_execute(Warp *warp, const LoweredOp *op, Accesses *accesses) {
    if (op->has_prologue)
        execute_prologue(warp, op);
    Bitmask enabled = warp_enabled_lanes(warp, op, warp->top.lanes);
    warp->last_pc = warp->top.pc;
    switch (op->action) {
    case DO_NOTHING: break;
    case DO_COMPUTE: execute_arithmetic(warp, op, enabled); break;
    case DO_ACCESS: access_execute(warp, op, enabled, accesses); break;
    case DO_COLLECTIVE: collective_execute(warp, op, enabled); break;
    case DO_BARRIER: barrier_execute(warp, op, enabled); break;
    case DO_BRANCH:
        return (StepResult){.enabled = enabled, .spins = execute_branch(warp, op, enabled)};
    case DO_JUMP:
        if (op->effects & JUMPS_INDIRECTLY) {
            sass_branch_indirect(warp, op, enabled);
            return (StepResult){.enabled = enabled};
        }
        enabled = sass_branch_taken_lanes(warp, op, enabled);
        return (StepResult){.enabled = enabled, .spins = execute_branch(warp, op, enabled)};
    case DO_CALL: call_stack_execute(warp, op, enabled); return (StepResult){.enabled = enabled};
    case DO_HANDLER: op_handler_run(warp, op, enabled, accesses); break;
    }
    warp->top.pc++;
    if (warp->depth | op->may_split)
        simt_stack_update(warp);
    return (StepResult){.enabled = enabled};
}
