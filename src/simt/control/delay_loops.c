/* A kernel that stands for some long work often just waits for the clock:
 *
 *     for (long long start = clock64(); clock64() - start < cycles;) {}
 *
 * A wait of 10 ms is hundreds of thousands of iterations for each warp. But the loop's body is
 * arithmetic that carries nothing from one iteration to the next, so whether it goes on depends on
 * the clock alone. The body is therefore tried with later and later clocks, to find the first cycle
 * in which a lane leaves, and the warp sleeps until then. The next iteration overwrites all that
 * those tries have left in registers.
 *
 * Short waits run as they are written. So do all waits on a GPU that stands for no real card, where
 * each instruction is there to be watched. */
#include "simt/control/delay_loops.h"

#include "simt/execute_inline.h"

enum { MOST_STEPS = 64, SHORTEST_SLEEP = 1024 };
#define LONGEST_SLEEP (INT64_C(1) << 42)

/* The body's instructions with their micro-ops, in the order in which they run. */
typedef struct {
    const Instruction *items[MOST_STEPS];
    int count;
} LoopSteps;

static bool overlap(const Operand *a, const Operand *b) {
    return a->kind == OPERAND_REGISTER && b->kind == OPERAND_REGISTER &&
           a->index <= b->index + b->paired && b->index <= a->index + a->paired;
}

static bool is_written_in(const LoopSteps *steps, int from, int to, const Operand *operand) {
    for (int i = from; i < to; i++)
        EACH (const Operand, result, steps->items[i]->results)
            if (overlap(result, operand))
                return true;
    return false;
}

/* Whether step `at` reads what the iteration before has written. */
static bool is_carried(const LoopSteps *steps, int at, Operand source) {
    bool is_any = false;
    for (int half = 0, halves = 1 + source.paired; half < halves; half++, source.index++) {
        source.paired = false;
        is_any |= !is_written_in(steps, 0, at, &source) &&
                  is_written_in(steps, at, steps->count, &source);
    }
    return is_any;
}

/* Returns false unless the instruction is unpredicated arithmetic, and there is room for it. */
static bool add_steps(LoopSteps *steps, const Instruction *instruction) {
    EACH (const Instruction, micro_op, instruction->micro_ops)
        if (!add_steps(steps, micro_op))
            return false;
    if (steps->count == MOST_STEPS || !is_arithmetic(instruction->opcode) ||
        is_predicated(instruction))
        return false;
    steps->items[steps->count++] = instruction;
    return true;
}

bool delay_loop_ends_at(const Kernel *kernel, int pc) {
    const Instruction *branch = &kernel->code.items[pc];
    if (branch->opcode != OP_bra || branch->target > pc || !is_predicated(branch) ||
        branch->micro_ops.count)
        return false;
    LoopSteps steps = {0};
    for (int at = branch->target; at < pc; at++)
        if (!add_steps(&steps, &kernel->code.items[at]))
            return false;
    bool reads_clock = false;
    for (int i = 0; i < steps.count; i++)
        EACH (const Operand, source, steps.items[i]->sources) {
            if (is_carried(&steps, i, *source))
                return false;
            reads_clock |= source->kind == OPERAND_SPECIAL && source->index >= SPECIAL_CLOCK;
        }
    return reads_clock;
}

static bool leaves_at(Warp *warp, const LoweredOp *branch, Cycle cycle) {
    Grid *grid = warp->grid;
    Cycle now = grid->state.now;
    int64_t progress_events = grid->state.progress_events;
    grid->state.now = cycle;
    for (const LoweredOp *op = &grid->code.ops[warp->top.pc]; op < branch; op++) {
        execute_prologue(warp, op);
        if (op->action == DO_COMPUTE)
            execute_arithmetic(warp, op, warp->top.lanes);
    }
    grid->state.now = now;
    grid->state.progress_events = progress_events;
    return warp_enabled_lanes(warp, branch, warp->top.lanes) != warp->top.lanes;
}

Cycle delay_loop_wake_time(Warp *warp, const LoweredOp *branch, Bitmask taken, bool is_exact) {
    GridState *state = &warp->grid->state;
    Cycle now = state->now, stays = SHORTEST_SLEEP, leaves = 2 * stays;
    if (warp->top.lanes != taken || warp->top.pc != branch->instruction->target ||
        state->has_endless_delay || !*warp->grid->launch->gpu->capability ||
        leaves_at(warp, branch, now) || leaves_at(warp, branch, now + stays))
        return now;
    for (; !leaves_at(warp, branch, now + leaves); stays = leaves, leaves *= 2)
        if ((state->has_endless_delay = leaves == LONGEST_SLEEP))
            return now;
    while (is_exact && leaves - stays > 1) {
        Cycle middle = (stays + leaves) / 2;
        *(leaves_at(warp, branch, now + middle) ? &leaves : &stays) = middle;
    }
    return now + leaves;
}
