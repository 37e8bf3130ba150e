#include "hazards/past_variables.h"

#include "simt/inspect/variable_table.h"

typedef struct {
    Checker *checker;
    FunctionalJob job;
    const Warp *warp; /* of the current step */
    int64_t accesses;
} SecondRun;

static void count_access(void *context, __attribute__((unused)) const AccessEvent *event) {
    ((Checker *)context)->accesses++;
}

void past_variables_start(Checker *checker) {
    if (!checker->kernel->scopes)
        return;
    checker->observer.next = NEW(checker->arena, Observer, 1);
    *checker->observer.next = (Observer){.context = checker, .access = count_access};
}

static bool is_of_warp(ThreadId thread, const Warp *warp) {
    return (int64_t)(thread >> SCOPE_BLOCK) == warp->block->index &&
           thread_warp(thread) == warp->index;
}

static const char *variables_now(const SecondRun *run, ThreadId thread, int pc) {
    return arena_format(run->checker->arena, "%s",
                        variable_summary(run->warp, thread_lane(thread), pc).text);
}

/* Here and in note_side, a later match replaces an earlier one. So the last before the finding
 * counts. */
static void note_step(void *context, const Warp *warp,
                      __attribute__((unused)) const LoweredOp *op) {
    SecondRun *run = context;
    run->warp = warp;
    EACH (PendingFinding, pending, run->checker->pending_findings) {
        SkippedBarrier *skip = &pending->skip;
        if (skip->has_happened && skip->pc == warp->top.pc && is_of_warp(skip->thread, warp) &&
            has_bit(warp->top.lanes, thread_lane(skip->thread)) &&
            run->accesses <= skip->accesses_before)
            skip->variables = variables_now(run, skip->thread, skip->pc);
    }
}

static void note_side(const SecondRun *run, const AccessEvent *event, const Finding *finding,
                      RaceAccess *side) {
    AddressRange byte = {.address = finding->address, .size = 1};
    if (side->pc == event->pc && is_of_warp(side->thread, run->warp) &&
        event->access->space == finding->space &&
        has_bit(access_lanes_at(event->access, byte), thread_lane(side->thread)))
        side->variables = variables_now(run, side->thread, event->pc);
}

static void note_access(void *context, const AccessEvent *event) {
    SecondRun *run = context;
    EACH (PendingFinding, pending, run->checker->pending_findings) {
        if (!pending->race.distance || run->accesses > pending->race.accesses_before)
            continue;
        note_side(run, event, &pending->finding, &pending->race.earlier);
        note_side(run, event, &pending->finding, &pending->race.later);
    }
    run->accesses++;
}

static void run_again(ErrorContext *errors, void *context) {
    SecondRun *run = context;
    Observer observer = {.context = run, .step = note_step, .access = note_access};
    functional_run(errors, &(FunctionalJob){.memory = run->job.memory,
                                            .code = run->job.code,
                                            .launch = run->job.launch,
                                            .observers = &observer,
                                            .progress = run->job.progress});
}

void past_variables_find(ErrorContext *errors, Checker *checker, FunctionalJob job,
                         const MemorySnapshot *before) {
    bool needs_past = false;
    EACH (const PendingFinding, pending, checker->pending_findings)
        needs_past |= pending->race.distance > 0 || pending->skip.has_happened;
    if (!needs_past || !checker->kernel->scopes)
        return;
    MemorySnapshot *after = memory_snapshot(job.memory);
    Error no_room;
    bool has_room = after && memory_restore(job.memory, before) &&
                    error_try(checker->arena, &no_room, run_again,
                              &(SecondRun){.checker = checker, .job = job}) &&
                    memory_restore(job.memory, after);
    memory_snapshot_free(job.memory, after);
    if (!has_room)
        error_raise_no_memory(errors);
}
