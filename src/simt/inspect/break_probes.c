#include "simt/inspect/break_probes.h"

typedef struct {
    LoweredOp op;
    const ConditionNode *condition;
    BreakProbes *probes;
} Probe;

/* A micro-op gets the register files of its warp, which lie within the warp. */
static void test_condition(const LoweredOp *op, const RegisterFiles *files, uint32_t lanes) {
    const Probe *probe = (const Probe *)op;
    const Warp *warp = (const Warp *)((const char *)files - offsetof(Warp, files));
    BreakProbes *probes = probe->probes;
    int64_t first = atomic_load_explicit(&probes->block, memory_order_relaxed);
    (void)lanes;
    if (warp->block->index >= first || !condition_true_lanes(probe->condition, warp))
        return;
    while (warp->block->index < first)
        if (atomic_compare_exchange_strong(&probes->block, &first, warp->block->index))
            break;
    /* Only the one thread that has replaced the initial value comes here with it. */
    if (first == INT64_MAX)
        probes->is_met = true;
}

void break_probes_reset(BreakProbes *probes) {
    probes->is_met = false;
    probes->block = INT64_MAX;
}

BreakProbes *break_probes_insert(Arena *arena, const LoweredCode *code,
                                 const ConditionNode *const *conditions) {
    BreakProbes *probes = NEW(arena, BreakProbes, 1);
    probes->code = *code;
    probes->code.ops = memcpy(NEW(arena, LoweredOp, code->length + 1), code->ops,
                              (code->length + 1) * sizeof *code->ops);
    for (int pc = 0; pc < code->length; pc++) {
        if (!conditions[pc])
            continue;
        Probe *probe = NEW(arena, Probe, 1);
        *probe =
            (Probe){.op.compute = test_condition, .condition = conditions[pc], .probes = probes};
        LoweredOp *op = &probes->code.ops[pc];
        op->micro_ops = &probe->op;
        op->micro_op_count = 1;
        op->has_prologue = true;
    }
    break_probes_reset(probes);
    return probes;
}
