#include "ui/replay/journal.h"

#include "base/compressed_copy.h"
#include "host/allocation.h"
#include "simt/memory/bank_conflicts.h"
#include "timing/inspect.h"

#include <assert.h>
#include <stdlib.h>

static WarpNotes *notes_at(const Journal *journal, int sm, int slot) {
    assert(slot >= 0 && slot < sim_warp_slots(journal->sim));
    return &journal->warps[sm * sim_warp_slots(journal->sim) + slot];
}

static IssueRecord *dispatcher_at(const Journal *journal, int sm, int scheduler, int order) {
    return &journal->dispatched[sm * journal->dispatchers +
                                scheduler * (int)sim_launch(journal->sim)->gpu->dispatch + order];
}

static Serialization serialization_of(const Launch *launch, const IssueEvent *issue) {
    Serialization serialization = {0};
    if (launch->kernel->code.items[issue->pc].op_class == CLASS_CONSTANT && issue->pipe >= 0 &&
        issue->initiation_interval >
            gpu_initiation_interval(launch->gpu, CLASS_CONSTANT, issue->pipe))
        serialization.addresses = bank_constant_passes(issue->accesses);
    for (int i = 0; i < issue->request_count; i++) {
        const MemoryResponse *response = &issue->responses[i];
        if (issue->accesses[i].space == SPACE_SHARED) {
            serialization.passes = (int16_t)(serialization.passes + response->passes);
            serialization.conflicts = (int16_t)(serialization.conflicts + response->conflicts);
            serialization.atomic_passes =
                (int16_t)(serialization.atomic_passes + response->atomic_passes);
        } else {
            serialization.global_passes =
                (int16_t)MAX(serialization.global_passes, response->passes);
            serialization.queued =
                (int32_t)CLAMP(response->queued, serialization.queued, INT32_MAX);
        }
    }
    return serialization;
}

/* The new entry replaces one that has finished, or else the one that finishes first. */
static void note_in_flight(WarpNotes *notes, const IssueEvent *issue, const Kernel *kernel,
                           Serialization serialization) {
    const Instruction *instruction = &kernel->code.items[issue->pc];
    bool is_sass = kernel->sass;
    int last = issue->request_count - 1;
    if (last < 0 && instruction->results.count == 0 &&
        !(is_sass && instruction->control.write_barrier != NO_SCOREBOARD_BARRIER))
        return;
    InFlightOp *op = notes->in_flight;
    for (InFlightOp *other = op + 1;
         other < notes->in_flight + MAX_IN_FLIGHT && op->ready > issue->cycle; other++)
        if (other->ready < op->ready)
            op = other;
    *op = (InFlightOp){.issued = issue->cycle,
                       .moved = issue->cycle,
                       .ready = issue->ready,
                       .pc = issue->pc,
                       .serialization = serialization};
    for (int i = 0; i <= last; i++) {
        const MemoryResponse *response = &issue->responses[i];
        if (issue->accesses[i].space == SPACE_SHARED) {
            op->space = op->space == SPACE_GENERIC ? SPACE_SHARED : op->space;
            continue;
        }
        op->space = issue->accesses[i].space;
        op->moved = response->moved;
        op->level = response->slowest;
        op->merged = response->merged > 0;
        if (instruction->results.count == 0)
            op->ready = instruction->effects & LOADS ? response->ready : response->moved + 1;
    }
}

static void end_idle_span(SmNotes *notes, Cycle cycle, int64_t issues) {
    notes->open.end = cycle;
    if (cycle - notes->open.first >= LEAST_FOLD)
        notes->folds[notes->fold_count++ % FOLDS_KEPT] = notes->open;
    notes->open = (IdleSpan){.first = cycle + 1, .issues_before = issues};
}

static WriteInterval *written_at(const Journal *journal, uint64_t address) {
    return &journal->written[MIN((address - journal->written_base) >> journal->written_shift,
                                 WRITTEN_PARTS - 1)];
}

static void note_access(void *context, const AccessEvent *event) {
    const Journal *journal = context;
    const Access *access = event->access;
    if (!access->stores || access->space != SPACE_GLOBAL)
        return;
    bool is_one_part = written_at(journal, access->lowest) == written_at(journal, access->highest);
    EACH_BIT (lane, is_one_part ? bit(lowest_bit(access->lanes)) : access->lanes) {
        WriteInterval *part = written_at(journal, access->address[lane]);
        part->last = event->cycle + 1;
        part->first = part->first ? part->first : part->last;
    }
}

static void note_block(void *context, const BlockEvent *event) {
    residency_note(((Journal *)context)->residency, event);
}

AccessNote journal_access_note(const IssueEvent *issue, int request) {
    return (AccessNote){.access = issue->accesses[request],
                        .response = issue->responses[request],
                        .cycle = issue->cycle,
                        .pc = issue->pc};
}

static void note_issue(void *context, const IssueEvent *issue) {
    Journal *journal = context;
    /* An initiation interval of 0 marks a record that was never written. */
    assert(issue->initiation_interval > 0 && issue->instance < journal->instances);
    WarpNotes *notes = notes_at(journal, issue->sm, issue->slot);
    if (notes->block != issue->block || notes->issues == 0)
        *notes = (WarpNotes){.block = issue->block,
                             .first_issue = issue->cycle,
                             .trace_start = {issue->cycle, issue->cycle}};
    notes->scheduler = issue->scheduler;
    notes->lanes = issue->lanes;
    if (++notes->issues % TRACE_ISSUES == 0) {
        notes->trace_start[0] = notes->trace_start[1];
        notes->trace_start[1] = issue->cycle;
    }
    const Launch *launch = sim_launch(journal->sim);
    if (journal_starts_line(launch->kernel, notes->last_pc, issue->pc)) {
        notes->line_start[1] = notes->line_start[0];
        notes->line_start[0] = issue->cycle;
    }
    notes->last_pc = issue->pc;
    Serialization serialization = serialization_of(launch, issue);
    note_in_flight(notes, issue, launch->kernel, serialization);
    for (int i = 0; i < issue->request_count; i++)
        *(issue->accesses[i].space == SPACE_SHARED ? &notes->shared : &notes->global) =
            journal_access_note(issue, i);
    if (issue->diverged) {
        notes->branch_lanes = issue->lanes;
        notes->branch_pc = issue->pc;
    }
    IssueRecord record = {.issue = *issue,
                          .live_lanes =
                              sim_live_lanes(journal->sim, issue->sm, issue->slot) | issue->lanes,
                          .all_lanes = sim_all_lanes(journal->sim, issue->sm, issue->slot),
                          .serialization = serialization};
    record.issue.request_count = 0;
    *dispatcher_at(journal, issue->sm, issue->scheduler, issue->order) = record;
    if (issue->instance >= 0)
        journal->held[issue->sm * journal->instances + issue->instance] = record;
    if (issue->order > 0)
        return;
    end_idle_span(&journal->sms[issue->sm], issue->cycle, ++*journal->issues);
}

void journal_start(Journal *journal, Sim *sim) {
    const GpuConfig *gpu = sim_launch(sim)->gpu;
    *journal = (Journal){.sim = sim, .dispatchers = (int)(gpu->schedulers * gpu->dispatch)};
    for (int unit = 0; unit < gpu->pipe_count; unit++)
        journal->instances += gpu_pipe_instances(gpu, unit);
    size_t sms = gpu->sms, dispatchers = sms * journal->dispatchers,
           instances = sms * journal->instances;
    journal->size = (size_t)round_up(
        (int64_t)(sizeof *journal->issues + (dispatchers + instances) * sizeof(IssueRecord) +
                  sms * (sim_warp_slots(sim) * sizeof(WarpNotes) + sizeof(SmNotes)) +
                  WRITTEN_PARTS * sizeof(WriteInterval) + residency_bytes((int)sms)),
        HOST_PAGE_BYTES);
    journal->issues = allocation_zeroed(journal->size, 1);
    journal->bytes = (uint8_t *)journal->issues;
    journal->dispatched = (IssueRecord *)(journal->issues + 1);
    journal->held = journal->dispatched + dispatchers;
    journal->warps = (WarpNotes *)(journal->held + instances);
    journal->sms = (SmNotes *)(journal->warps + sms * sim_warp_slots(sim));
    journal->written = (WriteInterval *)(journal->sms + sms);
    journal->residency = (Residency *)(journal->written + WRITTEN_PARTS);
    AddressRange bounds = memory_bounds(&sim_device(sim)->memory);
    journal->written_base = bounds.address;
    journal->written_shift = highest_bit(bounds.size / WRITTEN_PARTS | ALLOCATION_UNIT) + 1;
    journal->observer = (Observer){
        .context = journal, .issue = note_issue, .access = note_access, .block = note_block};
    sim_observe(sim, &journal->observer);
}

void journal_free(Journal *journal) {
    free(journal->bytes);
}

const WarpNotes *journal_warp(const Journal *journal, int sm, int slot) {
    const WarpNotes *notes = notes_at(journal, sm, slot);
    WarpInfo warp = sim_warp(journal->sim, sm, slot);
    return notes->issues && (!warp.resident || notes->block == warp.block) ? notes : NULL;
}

WriteInterval journal_written(const Journal *journal, uint64_t begin, uint64_t end) {
    WriteInterval all = {0};
    for (const WriteInterval *part = written_at(journal, begin);
         part <= written_at(journal, end - 1); part++)
        if (part->first)
            all = (WriteInterval){all.first ? MIN(all.first, part->first) : part->first,
                                  MAX(all.last, part->last)};
    return all;
}

const IssueRecord *journal_dispatched(const Journal *journal, int sm, int scheduler, int order) {
    const IssueRecord *first = dispatcher_at(journal, sm, scheduler, 0), *record = first + order;
    return record->issue.initiation_interval && record->issue.cycle == first->issue.cycle ? record
                                                                                          : NULL;
}

int journal_issue_count(const Journal *journal, int sm, int slot) {
    int scheduler = journal_warp(journal, sm, slot)->scheduler, count = 1;
    while (count < sim_launch(journal->sim)->gpu->dispatch &&
           journal_dispatched(journal, sm, scheduler, count))
        count++;
    return count;
}

const IssueRecord *journal_holder(const Journal *journal, int sm, int instance) {
    const IssueRecord *record = &journal->held[sm * journal->instances + instance];
    return record->issue.cycle + record->issue.initiation_interval > sim_cycle(journal->sim) &&
                   record->issue.initiation_interval
               ? record
               : NULL;
}

const InFlightOp *journal_producer(const Journal *journal, int sm, int slot, int reg) {
    const WarpNotes *notes = journal_warp(journal, sm, slot);
    const Kernel *kernel = sim_launch(journal->sim)->kernel;
    Cycle ready = sim_register_status(journal->sim, sm, slot, reg).until;
    for (int i = 0; notes && i < MAX_IN_FLIGHT; i++) {
        const InFlightOp *op = &notes->in_flight[i];
        const Instruction *instruction = &kernel->code.items[op->pc];
        if (op->ready == ready && instruction->opcode == OP_cp_async &&
            kernel_is_copy_group_register(kernel, reg))
            return op;
        if (op->ready == ready && kernel->sass &&
            instruction->control.write_barrier == scoreboard_barrier_of(kernel->sass, reg))
            return op;
        for (int result = 0; op->ready == ready && result < instruction->results.count; result++)
            if (instruction->results.items[result].kind == OPERAND_REGISTER &&
                instruction->results.items[result].index == reg)
                return op;
    }
    return NULL;
}
