#include "ui/widgets/explain.h"

#include "ui/widgets/warp_context.h"

const char *level_name(const Machine *machine, Level level) {
    return level == LEVEL_L1                        ? "L1"
           : level == LEVEL_L2                      ? "L2"
           : machine->l1.bytes || machine->l2.bytes ? "DRAM"
                                                    : "memory";
}

int shown_pc(const Run *run, int sm, int slot) {
    WarpInfo warp = sim_warp(run->sim, sm, slot);
    return warp.status.state <= STATE_BRANCH || !warp.has_instructions ? warp.last_pc : warp.pc;
}

static Phrase explain_barrier(const WarpContext *it) {
    Phrase place = on_line(it, it->warp.last_pc), names = {""};
    if (it->warp.status.until < NEVER)
        return phrase("W%d is at the barrier%s. All have arrived, and go on in cycle %s.", it->slot,
                      place.text, grouped(it->warp.status.until).text);
    BarrierInfo barrier = sim_barrier(it->run->sim, it->sm, it->slot);
    Phrase start =
        phrase("W%d has waited at %s%s since cycle %s", it->slot,
               barrier.number ? phrase("barrier %d", barrier.number).text : "the barrier",
               place.text, grouped(it->warp.last_issue).text);
    if (barrier.expected)
        return phrase("%s. It opens for %s, and %d %s arrived.", start.text,
                      counted(barrier.expected, "warp").text, barrier.arrived,
                      barrier.arrived == 1 ? "has" : "have");
    int missing = 0;
    EACH_BIT (slot, barrier.absent)
        if (++missing <= 4)
            phrase_add(&names, "%sW%d", missing > 1 ? ", " : "", slot);
    if (missing > 4)
        phrase_add(&names, " and %d more", missing - 4);
    return phrase("%s, and waits until %s of its block %s too.", start.text, names.text,
                  missing == 1 ? "arrives" : "arrive");
}

/* What holds the unit until then, if that is no plain instruction. */
static Phrase holder_text(const WarpContext *it, int unit, Cycle free_at) {
    for (int instance = 0; instance < it->run->journal.instances; instance++) {
        const IssueRecord *record = journal_holder(&it->run->journal, it->sm, instance);
        if (!record || record->issue.unit != unit ||
            record->issue.cycle + record->issue.hold != free_at ||
            !*repeats_text(record->repeats).text)
            continue;
        return phrase(" W%d's %s%s takes %s.", record->issue.slot,
                      instruction_noun(&it->kernel->code.items[record->issue.pc]),
                      on_line(it, record->issue.pc).text, repeats_text(record->repeats).text);
    }
    return (Phrase){""};
}

static Phrase explain_unit(const WarpContext *it) {
    if (!it->warp.has_instructions)
        return phrase(
            "W%d has no instruction left, and finishes when it frees its unit in cycle %s.",
            it->slot, grouped(it->warp.status.until).text);
    int unit = 0;
    Cycle free_at = sim_unit_free(it->run->sim, it->sm, it->slot, &unit);
    const char *name = it->machine->units[unit].name;
    Phrase holder = holder_text(it, unit, free_at);
    return it->in_source
               ? phrase("W%d waits%s for the %s unit, %s.%s", it->slot,
                        on_line(it, it->warp.pc).text, name, cycles_left(it, free_at).text,
                        holder.text)
               : phrase("W%d's next instruction, %s, needs the %s unit, which is held until cycle "
                        "%s.%s",
                        it->slot, opcode_at(it, it->warp.pc).text, name, grouped(free_at).text,
                        holder.text);
}

static Phrase explain_ready(const WarpContext *it) {
    Phrase taken = {""};
    Cycle next = NEVER;
    int serving = 0, picks = 0;
    for (int scheduler = 0; scheduler < it->machine->schedulers; scheduler++) {
        if (it->machine->warp_pool == POOL_PARTITIONED &&
            it->slot % it->machine->schedulers != scheduler)
            continue;
        const IssueRecord *record = journal_dispatched(&it->run->journal, it->sm, scheduler, 0);
        Cycle may_issue = sim_next_issue(it->run->sim, it->sm, scheduler);
        if (record && record->issue.cycle == it->now && picks++ < 8)
            phrase_add(&taken, "%sW%d", *taken.text ? " and " : "", record->issue.slot);
        next = MIN(next, MAX(may_issue, it->now + 1));
        serving++;
    }
    Phrase reason =
        picks ? phrase("%s picked %s (%s)", serving > 1 ? "the schedulers" : "its scheduler",
                       taken.text, POLICY_NAMES[it->machine->policy])
        : next > it->now + 1 || it->machine->issue_interval > 1
            ? phrase("its scheduler issues only every %s",
                     counted(it->machine->issue_interval, "cycle").text)
            : phrase("another scheduler took the unit that they share");
    return phrase("W%d is ready%s, but %s. Its next chance is in cycle %s.", it->slot,
                  on_line(it, it->warp.pc).text, reason.text, grouped(next).text);
}

static Phrase explain_issue(const WarpContext *it) {
    int scheduler = journal_warp(&it->run->journal, it->sm, it->slot)->scheduler, count = 0;
    const IssueRecord *first = journal_dispatched(&it->run->journal, it->sm, scheduler, 0);
    while (count < it->machine->dispatch &&
           journal_dispatched(&it->run->journal, it->sm, scheduler, count))
        count++;
    const Issue *issue = &first->issue;
    const Instruction *instruction = &it->kernel->code.items[issue->pc];
    Phrase text =
        phrase("W%d issues %s%s", it->slot,
               (it->in_source ? source_of(it, issue->pc) : instruction_text(instruction, 0)).text,
               count > 1 ? phrase(" and %d more", count - 1).text : "");
    if (issue->diverged)
        phrase_add(&text, ". Its lanes disagree: %d jump and %d do not.",
                   count_bits(issue->enabled), count_bits(issue->lanes & ~issue->enabled));
    else if (*repeats_text(first->repeats).text)
        phrase_add(&text, ". It takes %s.", repeats_text(first->repeats).text);
    else if (instruction->opcode == OP_cp_async)
        phrase_add(&text, ". The warp goes on while the data is on its way.");
    else if (instruction->results.count)
        phrase_add(&text, ". The result is usable in cycle %s.", grouped(issue->ready).text);
    else
        phrase_add(&text, instruction->opcode == OP_st ? ". No warp waits for a store." : ".");
    return text;
}

static Phrase explain_absence(const WarpContext *it) {
    BlockInfo block = sim_block(it->run->sim, it->sm, it->slot / block_warps(it->run->launch));
    if (it->warp.resident)
        return phrase("W%d has finished. Its slot is free once all warps of block %s have.",
                      it->slot, grouped(block.block).text);
    if (block.state == BLOCK_TURNOVER)
        return phrase(
            "Slot W%d is empty: block %s has left, and its place is free again in cycle %s.",
            it->slot, grouped(block.block).text, grouped(block.until).text);
    return phrase("Slot W%d is empty: no block is using it.", it->slot);
}

static Phrase explain_state(const WarpContext *it) {
    switch (it->warp.status.state) {
    case STATE_ISSUING: return explain_issue(it);
    case STATE_BARRIER: return explain_barrier(it);
    case STATE_BRANCH:
        return phrase("W%d is held by the branch that it issued%s in cycle %s, until cycle %s.",
                      it->slot, on_line(it, it->warp.last_pc).text,
                      grouped(it->warp.last_issue).text, grouped(it->warp.status.until).text);
    case STATE_UNIT: return explain_unit(it);
    case STATE_READY: return explain_ready(it);
    case STATE_NONE: return explain_absence(it);
    default: return explain_result(it);
    }
}

Phrase explain_warp(const Run *run, int sm, int slot, bool in_source) {
    WarpContext it = context_of(run, sm, slot);
    it.in_source = in_source;
    if (in_source || run->listing.lines.count == 0 || it.warp.status.state == STATE_NONE)
        return explain_state(&it);
    return phrase("On %s: %s", line_at(&it, shown_pc(run, sm, slot)).text, explain_state(&it).text);
}

Phrase brief_status(const Run *run, int sm, int slot) {
    WarpContext it = context_of(run, sm, slot);
    Status status = it.warp.status;
    if (status.state == STATE_NONE)
        return phrase("%s", it.warp.resident ? "finished" : "");
    if (run->listing.lines.count)
        return phrase("%s, %s", line_at(&it, shown_pc(run, sm, slot)).text,
                      STATE_NAMES[status.state]);
    if (status.state == STATE_ISSUING)
        return phrase("issuing on unit %d", journal_warp(&run->journal, sm, slot)->scheduler);
    if (status.state == STATE_READY)
        return phrase("ready, not picked");
    if (status.state == STATE_UNIT && it.warp.has_instructions) {
        int unit = 0;
        sim_unit_free(run->sim, sm, slot, &unit);
        return phrase("waits for %s", it.machine->units[unit].name);
    }
    if (status.until == NEVER)
        return phrase("at the barrier");
    Cycle left = status.until - it.now - 1;
    if (left == 0)
        return phrase("%s, last cycle", STATE_NAMES[status.state]);
    Phrase text = phrase("%s, %s", STATE_NAMES[status.state], counted(left, "more cycle").text);
    return strlen(text.text) <= BRIEF_WIDTH
               ? text
               : phrase("%s, %s more", STATE_NAMES[status.state], grouped(left).text);
}

Phrase total_text(const Run *run) {
    if (!run->has_end)
        return phrase("an unknown time");
    Phrase text = counted(run->totals.cycles, "cycle");
    if (run->totals.outcome != OUTCOME_FINISHED)
        phrase_add(&text, " (%s)", OUTCOME_NAMES[run->totals.outcome]);
    return text;
}
