/* Why a warp waits for a result: which one, what makes it, and what delays it. */
#include "ui/replay/counters.h"
#include "ui/widgets/warp_context.h"

static bool needs_register(const Kernel *kernel, const Instruction *instruction, int reg) {
    if (kernel->machine) {
        int registers[COUNTERS + 1];
        for (int i = awaited_counters(kernel->machine, instruction->control, registers); i-- > 0;)
            if (registers[i] == reg)
                return true;
        return reg == kernel->machine->stall_register;
    }
    for (int i = 0; i < operand_count(instruction); i++) {
        const Operand *operand = operand_at(instruction, i);
        if (operand->kind == OPERAND_REGISTER && operand->index == reg)
            return true;
    }
    return false;
}

/* The register whose arrival ends the warp's state, or -1. */
static int awaited_register(const WarpContext *it) {
    for (int reg = 0; reg < it->kernel->registers.count; reg++) {
        Status pending = sim_pending(it->run->sim, it->sm, it->slot, reg);
        if (pending.state == it->warp.status.state && pending.until == it->warp.status.until &&
            (!it->warp.has_instructions ||
             needs_register(it->kernel, &it->kernel->code.items[it->warp.pc], reg)))
            return reg;
    }
    return -1;
}

Cycle cause_of_wait(const Run *run, int sm, int slot) {
    WarpContext it = context_of(run, sm, slot);
    if (it.warp.status.state == STATE_BARRIER || it.warp.status.state == STATE_BRANCH)
        return it.warp.last_issue;
    int reg = it.warp.status.state >= STATE_MEMORY && it.warp.status.state <= STATE_DEPENDENCY
                  ? awaited_register(&it)
                  : -1;
    if (it.kernel->machine && reg == it.kernel->machine->stall_register)
        return it.warp.last_issue;
    const InFlightOp *op = reg < 0 ? NULL : journal_producer(&run->journal, sm, slot, reg);
    return op ? op->issued : -1;
}

Phrase repeats_text(Repeats repeats) {
    if (repeats.atomic_passes > repeats.conflicts)
        return phrase("%d passes, as lanes on one word take turns", repeats.passes);
    if (repeats.conflicts)
        return phrase("%d passes for bank conflicts", repeats.passes);
    if (repeats.passes > 1)
        return phrase("%d passes, the least for so many bytes", repeats.passes);
    if (repeats.addresses > 1)
        return phrase("%d passes, one for each address", repeats.addresses);
    if (repeats.global_passes > 1)
        return phrase("%d passes for scattered addresses", repeats.global_passes);
    return (Phrase){""};
}

static Phrase origin_text(const WarpContext *it, const InFlightOp *op) {
    bool is_global = op->space == SPACE_GLOBAL || op->space == SPACE_LOCAL;
    return is_global && (it->machine->l1.bytes || it->machine->l2.bytes)
               ? phrase(", from %s%s", level_name(it->machine, op->level),
                        op->merged ? " (already on its way)" : "")
               : (Phrase){""};
}

/* What made the instruction take longer than its latency. */
static Phrase delay_text(const InFlightOp *op) {
    if (op->repeats.queued)
        return phrase("%s behind other atomics on its address",
                      counted(op->repeats.queued, "cycle").text);
    if (op->space != SPACE_GLOBAL && op->space != SPACE_LOCAL)
        return repeats_text(op->repeats);
    return op->moved > op->issued
               ? phrase("%s in the queue", counted(op->moved - op->issued, "cycle").text)
               : (Phrase){""};
}

static void add_delay(Phrase *text, const InFlightOp *op) {
    if (op && *delay_text(op).text)
        phrase_add(text, " Its time includes %s.", delay_text(op).text);
}

static Phrase explain_result_in_source(const WarpContext *it, const InFlightOp *op) {
    Phrase left = cycles_left(it, it->warp.status.until);
    if (!op)
        return phrase("W%d waits for a result%s, %s.", it->slot,
                      on_line(it, shown_pc(it->run, it->sm, it->slot)).text, left.text);
    Phrase text = phrase("W%d waits for %s%s, %s.", it->slot, source_of(it, op->pc).text,
                         origin_text(it, op).text, left.text);
    add_delay(&text, op);
    if (it->warp.has_instructions &&
        it->run->listing.line_of[op->pc] != it->run->listing.line_of[it->warp.pc])
        phrase_add(&text, " The result is needed%s.", on_line(it, it->warp.pc).text);
    return text;
}

static Phrase explain_stall(const WarpContext *it) {
    const Instruction *last = &it->kernel->code.items[it->warp.last_pc];
    Phrase what = phrase("the %s at 0x%x", opcode_at(it, it->warp.last_pc).text, last->address),
           left = cycles_left(it, it->warp.status.until);
    if (it->warp.status.until - it->warp.last_issue > MAX(last->control.stall, 1))
        return phrase("W%d waits for the constant cache, which %s missed, %s.", it->slot, what.text,
                      left.text);
    return phrase("W%d waits out the stall count of %d that the compiler gave %s, %s.", it->slot,
                  last->control.stall, what.text, left.text);
}

static Phrase explain_counter(const WarpContext *it, int counter, const InFlightOp *op) {
    Phrase text =
        phrase("W%d %s %s%s, %s.", it->slot,
               it->warp.has_instructions ? "waits for" : "has no instruction left, but awaits",
               counter_text(it->kernel, counter,
                            op ? op->pc : raiser_of(it->kernel, it->warp.last_pc + 1, counter))
                   .text,
               op ? origin_text(it, op).text : "", cycles_left(it, it->warp.status.until).text);
    add_delay(&text, op);
    return text;
}

Phrase explain_result(const WarpContext *it) {
    int reg = awaited_register(it);
    const InFlightOp *op =
        reg < 0 ? NULL : journal_producer(&it->run->journal, it->sm, it->slot, reg);
    if (it->in_source)
        return explain_result_in_source(it, op);
    const MachineCode *machine = it->kernel->machine;
    if (machine && reg == machine->stall_register)
        return explain_stall(it);
    if (machine && counter_of(machine, reg) >= 0)
        return explain_counter(it, counter_of(machine, reg), op);
    Phrase what = reg < 0 ? phrase("a result")
                  : stands_for_copies(it->kernel, reg)
                      ? phrase("its copies")
                      : phrase("register %.*s", QUOTE(it->kernel->registers.items[reg].name));
    Phrase text = phrase(it->warp.has_instructions ? "W%d needs %s. "
                                                   : "W%d has no instruction left, but awaits %s. ",
                         it->slot, what.text);
    if (!op)
        return phrase("%sThe wait ends in cycle %s.", text.text,
                      grouped(it->warp.status.until).text);
    const Instruction *producer = &it->kernel->code.items[op->pc];
    bool is_load = it->warp.status.state != STATE_DEPENDENCY && producer->opcode == OP_ld;
    phrase_add(&text, "The %s it issued in cycle %s delivers in cycle %s%s%s%s.",
               !is_load                                ? opcode_at(it, op->pc).text
               : it->warp.status.state == STATE_SHARED ? "shared load"
                                                       : "load",
               grouped(op->issued).text, grouped(op->ready).text, origin_text(it, op).text,
               *delay_text(op).text ? ", after " : "", delay_text(op).text);
    if (producer->effects & MBARRIER && it->warp.status.state == STATE_MEMORY)
        phrase_add(&text, " It is held until the copies arrive.");
    return text;
}
