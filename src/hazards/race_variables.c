#include "hazards/race_variables.h"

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

void race_variables_start(Checker *checker) {
    if (!checker->kernel->scopes)
        return;
    checker->observer.next = NEW(checker->arena, Observer, 1);
    *checker->observer.next = (Observer){.context = checker, .access = count_access};
}

static void note_step(void *context, const Warp *warp,
                      __attribute__((unused)) const LoweredOp *op) {
    ((SecondRun *)context)->warp = warp;
}

/* A later match replaces an earlier one, so the last access up to the race counts. */
static void note_side(const SecondRun *run, const AccessEvent *event, const Finding *finding,
                      RaceAccess *side) {
    int lane = thread_lane(side->thread);
    AddressRange byte = {.address = finding->address, .size = 1};
    if (side->pc == event->pc && (int64_t)(side->thread >> SCOPE_BLOCK) == event->block &&
        thread_warp(side->thread) == event->warp && event->access->space == finding->space &&
        has_bit(access_lanes_at(event->access, byte), lane))
        side->variables = arena_format(run->checker->arena, "%s",
                                       variable_summary(run->warp, lane, event->pc).text);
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

void race_variables_find(ErrorContext *errors, Checker *checker, FunctionalJob job,
                         const MemorySnapshot *before) {
    bool has_race = false;
    EACH (const PendingFinding, pending, checker->pending_findings)
        has_race |= pending->race.distance > 0;
    if (!has_race || !checker->kernel->scopes)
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
