#include "ui/widgets/explain_results.h"

#include "ui/replay/control_text.h"
#include "ui/widgets/explain.h"

static bool needs_register(const Kernel *kernel, const Instruction *instruction, int reg) {
    if (kernel->sass) {
        int registers[SCOREBOARD_BARRIERS + 1];
        for (int i = sass_awaited_registers(kernel->sass, instruction->control, registers);
             i-- > 0;)
            if (registers[i] == reg)
                return true;
        return reg == kernel->sass->stall_register;
    }
    for (int i = 0; i < instruction_operand_count(instruction); i++) {
        const Operand *operand = instruction_operand(instruction, i);
        if (operand->kind == OPERAND_REGISTER && operand->index == reg)
            return true;
    }
    return false;
}

/* The register whose result ends the warp's stall, or -1. */
static int awaited_register(const ExplainedWarp *it) {
    for (int reg = 0; reg < it->kernel->registers.count; reg++) {
        WarpStatus pending = sim_register_status(it->run->sim, it->sm, it->slot, reg);
        if (pending.state == it->warp.status.state && pending.until == it->warp.status.until &&
            (!it->warp.warp_has_instructions ||
             needs_register(it->kernel, &it->kernel->code.items[it->warp.pc], reg)))
            return reg;
    }
    return -1;
}

Cycle explain_cause_cycle(const Replay *run, int sm, int slot) {
    ExplainedWarp it = explained_warp(run, sm, slot);
    if (it.warp.status.state == STATE_BARRIER || it.warp.status.state == STATE_BRANCH)
        return it.warp.last_issue;
    int reg = it.warp.status.state >= STATE_MEMORY && it.warp.status.state <= STATE_DEPENDENCY
                  ? awaited_register(&it)
                  : -1;
    if (it.kernel->sass && reg == it.kernel->sass->stall_register)
        return it.warp.last_issue;
    const InFlightOp *op = reg < 0 ? NULL : journal_producer(&run->journal, sm, slot, reg);
    return op ? op->issued : -1;
}

Phrase explain_serialization(Serialization repeats) {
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

static Phrase origin_text(const ExplainedWarp *it, const InFlightOp *op) {

    return in_flight_is_global(op) && (it->gpu->l1.bytes || it->gpu->l2.bytes)
               ? phrase(", from %s%s", explain_level_name(it->gpu, op->level),
                        op->merged ? " (already on its way)" : "")
               : (Phrase){""};
}

/* What made the instruction take longer than its latency, or an empty text. */
static Phrase delay_text(const InFlightOp *op) {
    if (op->repeats.queued)
        return phrase("%s behind other atomics on its address",
                      phrase_count(op->repeats.queued, "cycle").text);
    if (!in_flight_is_global(op))
        return explain_serialization(op->repeats);
    return op->moved > op->issued
               ? phrase("%s in the queue", phrase_count(op->moved - op->issued, "cycle").text)
               : (Phrase){""};
}

static void add_delay(Phrase *text, const InFlightOp *op) {
    if (op && *delay_text(op).text)
        phrase_add(text, " Its time includes %s.", delay_text(op).text);
}

static Phrase explain_result_in_source(const ExplainedWarp *it, const InFlightOp *op) {
    Phrase left = explained_cycles_left(it, it->warp.status.until);
    if (!op)
        return phrase("W%d waits for a result%s, %s.", it->slot,
                      explained_on_line(it, replay_shown_pc(it->run, it->sm, it->slot)).text,
                      left.text);
    Phrase text = phrase("W%d waits for %s%s, %s.", it->slot, explained_source(it, op->pc).text,
                         origin_text(it, op).text, left.text);
    add_delay(&text, op);
    if (it->warp.warp_has_instructions &&
        it->run->listing.line_of[op->pc] != it->run->listing.line_of[it->warp.pc])
        phrase_add(&text, " The result is needed%s.", explained_on_line(it, it->warp.pc).text);
    return text;
}

static Phrase explain_stall(const ExplainedWarp *it) {
    const Instruction *last = &it->kernel->code.items[it->warp.last_pc];
    Phrase what =
               phrase("the %s at 0x%x", explained_opcode(it, it->warp.last_pc).text, last->address),
           left = explained_cycles_left(it, it->warp.status.until);
    if (it->warp.status.until - it->warp.last_issue > MAX(last->control.stall, 1))
        return phrase("W%d waits for the constant cache, which %s missed, %s.", it->slot, what.text,
                      left.text);
    return phrase("W%d waits out the stall count of %d that the compiler gave %s, %s.", it->slot,
                  last->control.stall, what.text, left.text);
}

static Phrase explain_counter(const ExplainedWarp *it, int counter, const InFlightOp *op) {
    Phrase text = phrase(
        "W%d %s %s%s, %s.", it->slot,
        it->warp.warp_has_instructions ? "waits for" : "has no instruction left, but awaits",
        control_barrier_text(it->kernel, counter,
                             op ? op->pc
                                : control_barrier_setter(it->kernel, it->warp.last_pc + 1, counter))
            .text,
        op ? origin_text(it, op).text : "", explained_cycles_left(it, it->warp.status.until).text);
    add_delay(&text, op);
    return text;
}

Phrase explain_result(const ExplainedWarp *it) {
    int reg = awaited_register(it);
    const InFlightOp *op =
        reg < 0 ? NULL : journal_producer(&it->run->journal, it->sm, it->slot, reg);
    if (it->in_source)
        return explain_result_in_source(it, op);
    const SassInfo *sass = it->kernel->sass;
    if (sass && reg == sass->stall_register)
        return explain_stall(it);
    if (sass && scoreboard_barrier_of(sass, reg) >= 0)
        return explain_counter(it, scoreboard_barrier_of(sass, reg), op);
    Phrase what = reg < 0 ? phrase("a result")
                  : kernel_is_copy_group_register(it->kernel, reg)
                      ? phrase("its copies")
                      : phrase("register %.*s", QUOTE(it->kernel->registers.items[reg].name));
    Phrase text =
        phrase(it->warp.warp_has_instructions ? "W%d needs %s. "
                                              : "W%d has no instruction left, but awaits %s. ",
               it->slot, what.text);
    if (!op)
        return phrase("%sThe wait ends in cycle %s.", text.text,
                      phrase_number(it->warp.status.until).text);
    const Instruction *producer = &it->kernel->code.items[op->pc];
    bool is_load = it->warp.status.state != STATE_DEPENDENCY && producer->opcode == OP_ld;
    phrase_add(&text, "The %s it issued in cycle %s delivers in cycle %s%s%s%s.",
               !is_load                                ? explained_opcode(it, op->pc).text
               : it->warp.status.state == STATE_SHARED ? "shared load"
                                                       : "load",
               phrase_number(op->issued).text, phrase_number(op->ready).text,
               origin_text(it, op).text, *delay_text(op).text ? ", after " : "",
               delay_text(op).text);
    if (producer->effects & MBARRIER && it->warp.status.state == STATE_MEMORY)
        phrase_add(&text, " It is held until the copies arrive.");
    return text;
}
