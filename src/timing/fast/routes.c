/* Finds the routes of each instruction of a kernel. */
#include "timing/fast/routes.h"

#include <stdlib.h>

enum { LONGEST_CHAIN = 256 }; /* in instructions, which bounds the time to find them */

static const Port *port_of(const Sim *sim, const Op *op) {
    return sim->ports[op->op_class].items;
}

static bool may_write_shared(const Op *op) {
    Space space = op->instruction->form.space;
    return (op->effects & STORES) && (op->action != DO_ACCESS || op->instruction->array >= 0 ||
                                      (space != SPACE_GLOBAL && space != SPACE_LOCAL));
}

static Route route_of(const Sim *sim, const Op *op) {
    /* The last two would not fit in a PlainOp. */
    if (sim->grid.halves > 1 || !op->flows || port_of(sim, op)->latency > INT32_MAX ||
        sim->grid.code.entries > UINT16_MAX)
        return ROUTE_GENERAL;
    bool is_access = (op->effects & (REQUESTS | MBARRIER)) == REQUESTS && port_of(sim, op)->count;
    return op->straight ? ROUTE_STRAIGHT : is_access ? ROUTE_ACCESS : ROUTE_GENERAL;
}

/* In machine code the one entry is that of the stall count. */
static void find_entry(const Sim *sim, PlainOp *plain) {
    const Op *op = plain->op;
    Control control = op->instruction->control;
    if (!op->has_control) {
        plain->entry = op->write_count == 1 ? (uint16_t)op->needs[0] : 0;
    } else if (op->straight && control.on_result == NO_COUNTER && control.on_read == NO_COUNTER) {
        plain->entry = (uint16_t)op->needs[0];
        plain->latency = MAX(control.stall, 1);
        plain->yields = control.yields;
        plain->reads_constant = sim->constants.sets && op->constant_offset >= 0;
    }
}

/* What a load's address comes from: its operand, or the one part that scales a register. */
static const Op *address_maker(const Op *load) {
    return load->part_count ? load->parts : load;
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
            RowRef row = address_maker(load)->sources[j].low;
            if (row % BANK_COUNT == BANK_REGISTERS &&
                (op->results[i].low == row || op->results[i].high == row))
                return true;
        }
    for (int i = 0; i < op->part_count; i++)
        if (changes_base(&op->parts[i], load))
            return true;
    return false;
}

static bool can_be_chained(const PlainOp *plain) {
    const Op *op = plain->op;
    return op->loads_shared && booked_route(plain->bookings[0]) == ROUTE_ACCESS &&
           llabs(op->instruction->offset) < INT32_MAX / 2 &&
           (op->part_count == 0 ||
            (op->part_count == 1 && op->parts->instruction->opcode == OP_shl &&
             op->parts->results->low == op->sources->low));
}

/* Adds the load to the end of a chain, which widens the range of all before it. */
static void extend_chain(PlainOp *first, PlainOp *load) {
    load->chain = first->chain;
    load->follows = (uint8_t)bit(load->chain);
    for (PlainOp *member = first; member < load; member++) {
        if (member->chain == load->chain) {
            int32_t offset =
                (int32_t)(load->op->instruction->offset - member->op->instruction->offset);
            member->lowest = MIN(member->lowest, offset);
            member->highest = MAX(member->highest, offset);
        }
    }
}

static void find_chains(PlainOp *ops, int length) {
    PlainOp *firsts[CHAINS] = {0};
    int next_chain = 0;
    for (PlainOp *plain = ops; plain < ops + length; plain++) {
        if (can_be_chained(plain)) {
            for (int chain = 0; chain < CHAINS && plain->chain < 0; chain++)
                if (firsts[chain] && has_same_base(firsts[chain]->op, plain->op))
                    extend_chain(firsts[chain], plain);
            if (plain->chain < 0) {
                plain->chain = (int8_t)(next_chain++ % CHAINS);
                firsts[plain->chain] = plain;
            }
        }
        for (int chain = 0; chain < CHAINS; chain++)
            if (firsts[chain] && (!plain->op->flows || plain - firsts[chain] > LONGEST_CHAIN ||
                                  changes_base(plain->op, firsts[chain]->op)))
                firsts[chain] = NULL;
    }
}

void plan_routes(Sim *sim, Arena *arena) {
    const Code *code = &sim->grid.code;
    int64_t *held_by_none = NEW(arena, int64_t, 1);
    /* Deferred instructions issue after the others of their cycle. So a load may be one of them
     * only if no store to its memory can issue in the same cycle. */
    const Port *shared = sim->ports[CLASS_SHARED].items;
    bool takes_turns = shared->pool_step == 0;
    sim->plain_ops = arena_take_aligned(arena, code->length, sizeof(PlainOp));
    sim->runs = NEW(arena, Runs, code->length);
    for (int pc = 0; pc < code->length; pc++) {
        const Op *op = &code->ops[pc];
        const Port *port = port_of(sim, op);
        PlainOp *plain = &sim->plain_ops[pc];
        *plain = (PlainOp){op,
                           &sim->lines[pc],
                           port->count ? &sim->gpu->counters.unit_held[port->unit] : held_by_none,
                           (int32_t)port->hold,
                           (int32_t)port->latency,
                           .chain = -1,
                           .awaits = op->awaits,
                           .writes_shared = may_write_shared(op)};
        find_entry(sim, plain);
        for (int i = 0; i < USUAL_NEEDS; i++)
            plain->needs[i] = (uint16_t)op->needs[i];
        for (int home = 0; home < PLAIN_SCHEDULERS; home++)
            plain->bookings[home] = booking_for(pool_of(port, home), route_of(sim, op));
        takes_turns &= !plain->writes_shared || port->first_pool == shared->first_pool;
    }
    if (takes_turns)
        find_chains(sim->plain_ops, code->length);
    for (PlainOp *next = sim->plain_ops + 1; next < sim->plain_ops + code->length; next++)
        next[-1].ends_run = !next->follows && booked_route(next->bookings[0]) != ROUTE_STRAIGHT;
}
