/* Following an instruction takes several times as long as running it. But a launch that reads an
 * undefined array sends warp after warp through the same arithmetic with the same taints. So the
 * first warp leaves a summary of each run: if these inputs have these taints, then those outputs
 * get those. For
 *
 *     mul t, x, x;  ex2 e, t;  add sum, sum, e
 *
 * with an undefined x and a defined sum, the summary says that sum takes over the taint of x. It
 * leaves out t and e, which nothing reads afterwards. A later warp only compares its x and its sum.
 *
 * A summary ends before an instruction whose rule needs a value from a register. */
#include "hazards/taint_runs.h"

#include "hazards/taint_arithmetic.h"
#include "hazards/taints.h"

/* In a summary, the lower 32 bits of a taint's address are the index of the input that it comes
 * from, whose lanes have the real addresses. */
typedef struct {
    Operand operand;
    Taint taint;
} SummaryEntry;

typedef struct {
    bool exists;
    int length;
    LIST(SummaryEntry) inputs, outputs;
} RunSummary;

/* What is known of a register while a summary is made. */
typedef struct {
    int64_t known_in, written_in; /* the numbers of the latest summaries to do so */
    Taint taint;
} ForeseenRegister;

struct TaintRuns {
    RunSummary *summaries; /* by the pc at which they start */
    int64_t made;
    ForeseenRegister *registers;
    LIST(LaneCounts) low_addresses; /* of the inputs, since the outputs may overwrite them */
    const LoweredOp *unsuited;      /* the next op of a run that the warp takes step by step */
};

static Taint present_taint(const WarpShadow *warp_shadow, const Operand *operand, Bitmask lanes) {
    const RegisterTaints *taints = &warp_shadow->taints[operand->index];
    return taints->lanes & lanes ? taints->common : (Taint){0};
}

static Taint foreseen_source(Checker *checker, RunSummary *summary, const Operand *source) {
    if (source->kind != OPERAND_REGISTER)
        return (Taint){0};
    TaintRuns *runs = checker->taint_runs;
    ForeseenRegister *reg = &runs->registers[source->index];
    if (reg->known_in != runs->made) {
        reg->known_in = runs->made;
        reg->taint = present_taint(checker->warp_shadow, source, checker->warp->top.lanes);
        reg->taint.address = reg->taint.address >> 32 << 32 | (uint64_t)summary->inputs.count;
        *APPEND(checker->arena, summary->inputs) =
            (SummaryEntry){.operand = *source, .taint = reg->taint};
    }
    return reg->taint;
}

/* Returns false if the summary must end before the op. */
static bool add_op(Checker *checker, RunSummary *summary, const LoweredOp *op, int pc) {
    TaintRuns *runs = checker->taint_runs;
    const Instruction *instruction = op->instruction;
    Taint sources[MAX_VECTOR] = {{0}}, results[MAX_VECTOR];
    for (int i = 0; i < instruction->sources.count; i++) {
        const Operand *source = &instruction->sources.items[i];
        sources[i] =
            taint_as_read(foreseen_source(checker, summary, source), instruction, pc, source);
    }
    if (!taint_arithmetic_foresee(checker, op, sources, results))
        return false;
    for (int i = 0; i < instruction->results.count; i++) {
        const Operand *result = &instruction->results.items[i];
        if (result->kind != OPERAND_REGISTER)
            continue;
        ForeseenRegister *reg = &runs->registers[result->index];
        if (reg->written_in != runs->made)
            APPEND(checker->arena, summary->outputs)->operand = *result;
        *reg = (ForeseenRegister){
            .known_in = runs->made, .written_in = runs->made, .taint = results[i]};
    }
    return true;
}

static void summarize(Checker *checker, RunSummary *summary, const LoweredOp *op, int pc) {
    TaintRuns *runs = checker->taint_runs;
    runs->made++;
    summary->exists = true;
    summary->length = summary->inputs.count = summary->outputs.count = 0;
    while (summary->length < op->alu_run &&
           add_op(checker, summary, op + summary->length, pc + summary->length))
        summary->length++;
    int kept = 0;
    EACH (const SummaryEntry, output, summary->outputs) {
        int reg = output->operand.index;
        if (checker->warp->grid->code.registers[reg].lifetime.last >= 2 * (pc + summary->length))
            summary->outputs.items[kept++] =
                (SummaryEntry){.operand = output->operand, .taint = runs->registers[reg].taint};
    }
    summary->outputs.count = kept;
    while (runs->low_addresses.count < summary->inputs.count)
        APPEND(checker->arena, runs->low_addresses);
}

static bool applies(const Checker *checker, const RunSummary *summary) {
    EACH (const SummaryEntry, input, summary->inputs) {
        const RegisterTaints *taints = &checker->warp_shadow->taints[input->operand.index];
        if (taints->lanes & checker->warp->top.lanes
                ? !taint_is_alike(&taints->common, &input->taint)
                : input->taint.bits != 0)
            return false;
    }
    return summary->exists;
}

/* A summary suits a warp whose tainted inputs are all tainted in the same lanes, and are alike
 * there. `tainted` gets those lanes. */
static bool suits(const Checker *checker, const RunSummary *summary, Bitmask *tainted) {
    EACH (const SummaryEntry, input, summary->inputs) {
        const RegisterTaints *taints = &checker->warp_shadow->taints[input->operand.index];
        Bitmask lanes = taints->lanes & checker->warp->top.lanes;
        if (lanes && (!taints->are_alike || (*tainted && lanes != *tainted)))
            return false;
        *tainted |= lanes;
    }
    return true;
}

static void apply(Checker *checker, const RunSummary *summary, Bitmask tainted) {
    LaneCounts *kept = checker->taint_runs->low_addresses.items;
    for (int i = 0; i < summary->inputs.count; i++)
        if (summary->inputs.items[i].taint.bits)
            memcpy(
                kept[i].lanes,
                checker->warp_shadow->taints[summary->inputs.items[i].operand.index].low_addresses,
                sizeof(VectorRegister));
    checker->depends_on_data |= tainted != 0;
    EACH (const SummaryEntry, output, summary->outputs) {
        Bitmask lanes = output->taint.bits ? tainted : 0;
        taints_set(checker, &output->operand, checker->warp->top.lanes & ~lanes, &(Taint){0}, NULL);
        if (lanes)
            taints_set(checker, &output->operand, lanes, &output->taint,
                       kept[(uint32_t)output->taint.address].lanes);
    }
}

static TaintRuns *runs_new(const Checker *checker) {
    TaintRuns *runs = NEW(checker->arena, TaintRuns, 1);
    runs->summaries = NEW(checker->arena, RunSummary, checker->kernel->code.count);
    runs->registers = NEW(checker->arena, ForeseenRegister, checker->kernel->registers.count);
    return runs;
}

int taint_runs_follow(Checker *checker, const LoweredOp *op, int count) {
    if (!checker->taint_runs)
        checker->taint_runs = runs_new(checker);
    TaintRuns *runs = checker->taint_runs;
    int pc = checker->warp->top.pc;
    RunSummary *summary = &runs->summaries[pc];
    Bitmask tainted = 0;
    if (op != runs->unsuited && !applies(checker, summary))
        summarize(checker, summary, op, pc);
    if (op == runs->unsuited || summary->length > count || !suits(checker, summary, &tainted)) {
        runs->unsuited = op->alu_run > 1 ? op + 1 : NULL;
        return 0;
    }
    apply(checker, summary, tainted);
    taints_drop_dead(checker, pc + summary->length, summary->length);
    return summary->length;
}
