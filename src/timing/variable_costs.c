#include "timing/variable_costs.h"

#include "isa/matrices.h"

static IssueCost constant_cost(Sim *sim, LineCounts *line, int64_t interval,
                               const Accesses *accesses) {
    int passes = 0;
    for (int i = 0; i < accesses->count; i++)
        passes += bank_constant_passes(&accesses->items[i]);
    line->constant_requests += passes > 0;
    line->constant_passes += passes;
    int64_t further = MAX(passes - 1, 0) * interval;
    return issue_cost_fixed(interval + further,
                            MAX(sim->ports[CLASS_CONSTANT].latency, interval) + further,
                            sim->grid.state.now);
}

/* The `lanes` of a tensor pipe are the multiply-adds that it does in a cycle. */
static IssueCost mma_cost(const Sim *sim, const LoweredOp *op, const DispatchPort *port) {
    const ClassTiming *timing = &sim->gpu.classes[CLASS_TENSOR];
    int64_t interval = port->count ? timing->passes * divide_up(matrix_tensor_work(op->instruction),
                                                                sim->gpu.pipes[port->pipe].lanes)
                                   : 1;
    return issue_cost_fixed(interval, MAX(timing->latency, interval), sim->grid.state.now);
}

IssueCost variable_cost_of(Sim *sim, const WarpSlot *slot, const LoweredOp *op,
                           const DispatchPort *port, const Accesses *accesses) {
    if (op->op_class == CLASS_TENSOR)
        return mma_cost(sim, op, port);
    if (op->action != DO_ACCESS)
        return issue_cost_fixed(port->interval, port->latency, sim->grid.state.now);
    return constant_cost(sim, &sim->lines[slot->warp.last_pc], port->interval, accesses);
}
