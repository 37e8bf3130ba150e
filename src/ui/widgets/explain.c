#include "ui/widgets/explain.h"

#include "simt/thread_names.h"
#include "ui/widgets/explain_results.h"

const char *explain_level_name(const GpuConfig *gpu, MemoryLevel level) {
    return level == LEVEL_L1                ? "L1"
           : level == LEVEL_L2              ? "L2"
           : gpu->l1.bytes || gpu->l2.bytes ? "DRAM"
                                            : "memory";
}

static Phrase explain_barrier(const ExplainedWarp *subject) {
    Phrase place = explained_on_line(subject, subject->warp.last_pc), names = {""};
    if (subject->warp.status.until < NEVER)
        return phrase("W%d is at the barrier%s. All have arrived, and go on in cycle %s.",
                      subject->slot, place.text, phrase_number(subject->warp.status.until).text);
    BarrierInfo barrier = sim_barrier(subject->run->sim, subject->sm, subject->slot);
    Phrase start =
        phrase("W%d has waited at %s%s since cycle %s", subject->slot,
               barrier.number ? phrase("barrier %d", barrier.number).text : "the barrier",
               place.text, phrase_number(subject->warp.last_issue).text);
    if (barrier.expected)
        return phrase("%s. It opens for %s, and %d %s arrived.", start.text,
                      phrase_count(barrier.expected, "warp").text, barrier.arrived,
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

/* A sentence on the serialized access that keeps the execution pipe busy until `free_at`. The text
 * is empty if an ordinary instruction does. */
static Phrase holder_text(const ExplainedWarp *subject, int pipe, Cycle free_at) {
    for (int instance = 0; instance < subject->run->journal.instances; instance++) {
        const IssueRecord *record = journal_holder(&subject->run->journal, subject->sm, instance);
        if (!record || record->issue.pipe != pipe ||
            record->issue.cycle + record->issue.initiation_interval != free_at ||
            !*explain_serialization(record->serialization).text)
            continue;
        return phrase(" W%d's %s%s takes %s.", record->issue.slot,
                      instruction_noun(&subject->kernel->code.items[record->issue.pc]),
                      explained_on_line(subject, record->issue.pc).text,
                      explain_serialization(record->serialization).text);
    }
    return (Phrase){""};
}

static Phrase explain_pipe_stall(const ExplainedWarp *subject) {
    if (!subject->warp.has_instructions)
        return phrase(
            "W%d has no instruction left, and finishes when it frees its unit in cycle %s.",
            subject->slot, phrase_number(subject->warp.status.until).text);
    int unit = 0;
    Cycle free_at = sim_pipe_free_at(subject->run->sim, subject->sm, subject->slot, &unit);
    const char *name = subject->gpu->pipes[unit].name;
    Phrase holder = holder_text(subject, unit, free_at);
    return subject->shows_source
               ? phrase("W%d waits%s for the %s unit, %s.%s", subject->slot,
                        explained_on_line(subject, subject->warp.pc).text, name,
                        explained_cycles_left(subject, free_at).text, holder.text)
               : phrase("W%d's next instruction, %s, needs the %s unit, which is held until cycle "
                        "%s.%s",
                        subject->slot, explained_opcode(subject, subject->warp.pc).text, name,
                        phrase_number(free_at).text, holder.text);
}

static Phrase explain_ready(const ExplainedWarp *subject) {
    Phrase taken = {""};
    Cycle next = NEVER;
    int serving = 0, picks = 0;
    for (int scheduler = 0; scheduler < subject->gpu->schedulers; scheduler++) {
        if (subject->gpu->warp_pool == POOL_PARTITIONED &&
            subject->slot % subject->gpu->schedulers != scheduler)
            continue;
        const IssueRecord *record =
            journal_dispatched(&subject->run->journal, subject->sm, scheduler, 0);
        Cycle may_issue = sim_next_issue(subject->run->sim, subject->sm, scheduler);
        if (record && record->issue.cycle == subject->now && picks++ < 8)
            phrase_add(&taken, "%sW%d", *taken.text ? " and " : "", record->issue.slot);
        next = MIN(next, MAX(may_issue, subject->now + 1));
        serving++;
    }
    Phrase reason =
        picks ? phrase("%s picked %s (%s)", serving > 1 ? "the schedulers" : "its scheduler",
                       taken.text, POLICY_NAMES[subject->gpu->policy])
        : next > subject->now + 1 || subject->gpu->issue_interval > 1
            ? phrase("its scheduler issues only every %s",
                     phrase_count(subject->gpu->issue_interval, "cycle").text)
            : phrase("another scheduler took the unit that they share");
    return phrase("W%d is ready%s, but %s. Its next chance is in cycle %s.", subject->slot,
                  explained_on_line(subject, subject->warp.pc).text, reason.text,
                  phrase_number(next).text);
}

static Phrase explain_issue(const ExplainedWarp *subject) {
    int scheduler = journal_warp(&subject->run->journal, subject->sm, subject->slot)->scheduler,
        count = journal_issue_count(&subject->run->journal, subject->sm, subject->slot);
    const IssueRecord *first =
        journal_dispatched(&subject->run->journal, subject->sm, scheduler, 0);
    const IssueEvent *issue = &first->issue;
    const Instruction *instruction = &subject->kernel->code.items[issue->pc];
    Phrase text = phrase("W%d issues %s%s", subject->slot,
                         (subject->shows_source ? explained_source(subject, issue->pc)
                                                : instruction_text(instruction, 0))
                             .text,
                         count > 1 ? phrase(" and %d more", count - 1).text : "");
    if (issue->diverged)
        phrase_add(&text, ". Its lanes disagree: %d jump and %d do not.",
                   count_bits(issue->enabled), count_bits(issue->lanes & ~issue->enabled));
    else if (*explain_serialization(first->serialization).text)
        phrase_add(&text, ". It takes %s.", explain_serialization(first->serialization).text);
    else if (instruction->opcode == OP_cp_async)
        phrase_add(&text, ". The warp goes on while the data is on its way.");
    else if (instruction->results.count)
        phrase_add(&text, ". Its value is ready in cycle %s.", phrase_number(issue->ready).text);
    else
        phrase_add(&text, instruction->opcode == OP_st ? ". No warp waits for a store." : ".");
    return text;
}

static Phrase explain_absence(const ExplainedWarp *subject) {
    BlockInfo block = sim_block(subject->run->sim, subject->sm,
                                subject->slot / block_warps(subject->run->launch));
    if (subject->warp.resident)
        return phrase("W%d has finished. Its slot is free once all warps of block %s have.",
                      subject->slot, block_name(subject->run->launch, block.block).text);
    if (block.state == BLOCK_TURNOVER)
        return phrase(
            "Slot W%d is empty: block %s has left, and its place is free again in cycle %s.",
            subject->slot, block_name(subject->run->launch, block.block).text,
            phrase_number(block.until).text);
    return phrase("Slot W%d is empty: no block is using it.", subject->slot);
}

static Phrase explain_state(const ExplainedWarp *subject) {
    switch (subject->warp.status.state) {
    case STATE_ISSUING: return explain_issue(subject);
    case STATE_BARRIER: return explain_barrier(subject);
    case STATE_BRANCH:
        return phrase("W%d is held by the branch that it issued%s in cycle %s, until cycle %s.",
                      subject->slot, explained_on_line(subject, subject->warp.last_pc).text,
                      phrase_number(subject->warp.last_issue).text,
                      phrase_number(subject->warp.status.until).text);
    case STATE_UNIT: return explain_pipe_stall(subject);
    case STATE_READY: return explain_ready(subject);
    case STATE_NONE: return explain_absence(subject);
    default: return explain_result(subject);
    }
}

Phrase explain_warp(const Replay *run, int sm, int slot, bool shows_source) {
    ExplainedWarp subject = explained_warp(run, sm, slot);
    subject.shows_source = shows_source;
    if (shows_source || run->listing.lines.count == 0 || subject.warp.status.state == STATE_NONE)
        return explain_state(&subject);
    return phrase("On %s: %s", explained_line(&subject, replay_shown_pc(run, sm, slot)).text,
                  explain_state(&subject).text);
}

Phrase explain_opcode_name(const Instruction *instruction) {
    Phrase name = instruction_mnemonic(instruction);
    name.text[strcspn(name.text, ".;")] = '\0';
    return name;
}

Phrase explain_wait_name(const Replay *run, int sm, int slot) {
    WarpInfo warp = sim_warp(run->sim, sm, slot);
    if (warp.status.state != STATE_UNIT || !warp.has_instructions)
        return phrase("%s", STATE_NAMES[warp.status.state]);
    int pipe = 0;
    sim_pipe_free_at(run->sim, sm, slot, &pipe);
    return phrase("%s unit", run->launch->gpu->pipes[pipe].name);
}

Phrase explain_briefly(const Replay *run, int sm, int slot) {
    ExplainedWarp subject = explained_warp(run, sm, slot);
    WarpStatus status = subject.warp.status;
    if (status.state == STATE_NONE)
        return phrase("%s", subject.warp.resident ? "finished" : "");
    Phrase name = explain_wait_name(run, sm, slot);
    if (run->listing.lines.count)
        return phrase("%s, %s", name.text,
                      explained_line(&subject, replay_shown_pc(run, sm, slot)).text);
    switch (status.state) {
    case STATE_ISSUING: {
        int count = journal_issue_count(&run->journal, sm, slot);
        return count > 1 ? phrase("issues %d at once", count) : phrase("issues");
    }
    case STATE_READY: return phrase("ready, not picked");
    case STATE_BRANCH: return phrase("held by its branch");
    case STATE_UNIT: return phrase("%s is busy", name.text);
    case STATE_BARRIER: {
        Bitmask absent = status.until == NEVER ? sim_barrier(run->sim, sm, slot).absent : 0;
        return count_bits(absent) == 1 ? phrase("waits for W%d", lowest_bit(absent))
                                       : phrase("at the barrier");
    }
    default: return explain_result_briefly(&subject);
    }
}
