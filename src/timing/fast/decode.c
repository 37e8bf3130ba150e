/* Finds the routes of each instruction of a kernel. */
#include "timing/fast/issue_paths_inline.h"

#include <stdlib.h>

enum { LONGEST_CHAIN = 256 }; /* in instructions, which bounds the time to find them */

static const DispatchPort *port_of(const Sim *sim, const Op *op) {
    return sim->ports[op->op_class].items;
}

static bool may_write_shared(const Op *op) {
    StateSpace space = op->instruction->modifiers.space;
    return (op->effects & STORES) && (op->action != DO_ACCESS || op->instruction->array >= 0 ||
                                      (space != SPACE_GLOBAL && space != SPACE_LOCAL));
}

static IssuePath issue_path_of(const Sim *sim, const Op *op) {
    /* The last two would not fit in a DecodedOp. */
    if (sim->grid.slices > 1 || !op->is_straight_line || port_of(sim, op)->latency > INT32_MAX ||
        sim->grid.code.entries > UINT16_MAX)
        return ISSUE_PATH_GENERAL;
    bool is_access =
        (op->effects & (MEMORY_REQUEST | MBARRIER)) == MEMORY_REQUEST && port_of(sim, op)->count;
    return op->alu_run ? ISSUE_PATH_STRAIGHT : is_access ? ISSUE_PATH_ACCESS : ISSUE_PATH_GENERAL;
}

/* In machine code the one entry is that of the stall count. */
static void find_entry(const Sim *sim, DecodedOp *decoded) {
    const Op *op = decoded->op;
    ControlBits control = op->instruction->control;
    if (!op->is_sass) {
        decoded->entry = op->write_count == 1 ? (uint16_t)op->dependences[0] : 0;
    } else if (op->alu_run && control.write_barrier == NO_SCOREBOARD_BARRIER &&
               control.read_barrier == NO_SCOREBOARD_BARRIER) {
        decoded->entry = (uint16_t)op->dependences[0];
        decoded->latency = MAX(control.stall, 1);
        decoded->yields = control.yields;
        decoded->reads_constant = sim->constant_cache.sets && op->constant_offset >= 0;
    }
}

/* What a load's address comes from: its operand, or the one part that scales a register. */
static const Op *address_maker(const Op *load) {
    return load->micro_op_count ? load->micro_ops : load;
}

static bool has_same_base(const Op *a, const Op *b) {
    const Op *x = address_maker(a), *y = address_maker(b);
    return a->access_bytes == b->access_bytes &&
           (a->instruction->offset - b->instruction->offset) % a->access_bytes == 0 &&
           x->instruction->opcode == y->instruction->opcode &&
           (x == a || x->compute == y->compute) &&
           memcmp(x->sources, y->sources, LANE_OPERANDS * sizeof *x->sources) == 0;
}

static bool changes_base(const Op *op, const Op *load) {
    for (int i = 0; i < op->instruction->results.count; i++)
        for (int j = 0; j < LANE_OPERANDS; j++) {
            VregRef vreg = address_maker(load)->sources[j].low;
            if (vreg % RF_COUNT == RF_GENERAL &&
                (op->results[i].low == vreg || op->results[i].high == vreg))
                return true;
        }
    for (int i = 0; i < op->micro_op_count; i++)
        if (changes_base(&op->micro_ops[i], load))
            return true;
    return false;
}

static bool can_be_chained(const DecodedOp *decoded) {
    const Op *op = decoded->op;
    return op->loads_shared && issue_tag_path(decoded->issue_tags[0]) == ISSUE_PATH_ACCESS &&
           llabs(op->instruction->offset) < INT32_MAX / 2 &&
           (op->micro_op_count == 0 ||
            (op->micro_op_count == 1 && op->micro_ops->instruction->opcode == OP_shl &&
             op->micro_ops->results->low == op->sources->low));
}

/* Adds the load to the end of a chain, which widens the range of all before it. */
static void extend_chain(DecodedOp *first, DecodedOp *load) {
    load->chain = first->chain;
    load->continues_chain = (uint8_t)bit(load->chain);
    for (DecodedOp *member = first; member < load; member++) {
        if (member->chain == load->chain) {
            int32_t offset =
                (int32_t)(load->op->instruction->offset - member->op->instruction->offset);
            member->lowest = MIN(member->lowest, offset);
            member->highest = MAX(member->highest, offset);
        }
    }
}

static void find_chains(DecodedOp *ops, int length) {
    DecodedOp *firsts[MAX_CHAINS] = {0};
    int next_chain = 0;
    for (DecodedOp *decoded = ops; decoded < ops + length; decoded++) {
        if (can_be_chained(decoded)) {
            for (int chain = 0; chain < MAX_CHAINS && decoded->chain < 0; chain++)
                if (firsts[chain] && has_same_base(firsts[chain]->op, decoded->op))
                    extend_chain(firsts[chain], decoded);
            if (decoded->chain < 0) {
                decoded->chain = (int8_t)(next_chain++ % MAX_CHAINS);
                firsts[decoded->chain] = decoded;
            }
        }
        for (int chain = 0; chain < MAX_CHAINS; chain++)
            if (firsts[chain] &&
                (!decoded->op->is_straight_line || decoded - firsts[chain] > LONGEST_CHAIN ||
                 changes_base(decoded->op, firsts[chain]->op)))
                firsts[chain] = NULL;
    }
}

void decode_kernel(Sim *sim, Arena *arena) {
    const LoweredCode *code = &sim->grid.code;
    int64_t *held_by_none = NEW(arena, int64_t, 1);
    /* Deferred instructions issue after the others of their cycle. So a load may be one of them
     * only if no store to its memory can issue in the same cycle. */
    const DispatchPort *shared = sim->ports[CLASS_SHARED].items;
    bool stores_share_pipe = shared->is_per_scheduler == 0;
    sim->decoded_ops = arena_take_aligned(arena, code->length, sizeof(DecodedOp));
    sim->deferred_counts = NEW(arena, DeferredCounts, code->length);
    for (int pc = 0; pc < code->length; pc++) {
        const Op *op = &code->ops[pc];
        const DispatchPort *port = port_of(sim, op);
        DecodedOp *decoded = &sim->decoded_ops[pc];
        *decoded = (DecodedOp){op,
                               &sim->lines[pc],
                               port->count ? &sim->chip->counters.pipe_busy_cycles[port->pipe]
                                           : held_by_none,
                               (int32_t)port->interval,
                               (int32_t)port->latency,
                               .chain = -1,
                               .awaits = op->awaits,
                               .writes_shared = may_write_shared(op)};
        find_entry(sim, decoded);
        for (int i = 0; i < USUAL_DEPENDENCES; i++)
            decoded->dependences[i] = (uint16_t)op->dependences[i];
        for (int scheduler = 0; scheduler < FAST_SCHEDULERS; scheduler++)
            decoded->issue_tags[scheduler] =
                issue_tag_make(pipe_group_of(port, scheduler), issue_path_of(sim, op));
        stores_share_pipe &= !decoded->writes_shared || port->first_group == shared->first_group;
    }
    if (stores_share_pipe)
        find_chains(sim->decoded_ops, code->length);
    for (DecodedOp *next = sim->decoded_ops + 1; next < sim->decoded_ops + code->length; next++)
        next[-1].ends_deferred_run =
            !next->continues_chain && issue_tag_path(next->issue_tags[0]) != ISSUE_PATH_STRAIGHT;
}
