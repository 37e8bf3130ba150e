/* A profiler has to guess what a repair would gain. A simulator can try it.
 *
 * Each kind of flaw first looks at the launch's counts for the lines that may waste time. If there
 * are any, a miniature of the launch (miniature.h) is timed twice: as it is, and with that cost
 * switched off on those lines (relief.h). The ratio is the gain. Say a load from shared memory
 * takes 32 passes. The miniature takes 9,000 cycles, and 3,000 if that load takes one pass. So
 * padding the array would make the launch three times as fast. Had DRAM been the limit, both runs
 * would have taken as long, and nothing would be said. */
#include "advice/advisor.h"

#include "advice/arithmetic_flaws.h"
#include "advice/contention.h"
#include "advice/limits.h"
#include "advice/local_memory.h"
#include "advice/memory_flaws.h"
#include "advice/redesigns.h"
#include "advice/shape_flaws.h"
#include "advice/uneven_work.h"

#include <stdlib.h>

typedef struct {
    AdviceKind kind;
    FlawFinder *find;
} Finder;

static const Finder DEBUG_BUILD[] = {{ADVICE_DEBUG_BUILD, find_debug_build}, {0}};
static const Finder MISTAKES[] = {{ADVICE_UNCOALESCED, find_uncoalesced},
                                  {ADVICE_BANK_CONFLICT, find_bank_conflicts},
                                  {ADVICE_ATOMIC_CONTENTION, find_contended_atomics},
                                  {ADVICE_LOCAL_MEMORY, find_local_memory},
                                  {ADVICE_CONSTANT_SERIALIZATION, find_serial_constants},
                                  {ADVICE_DOUBLE_PRECISION, find_double_precision},
                                  {ADVICE_DIVISION, find_division},
                                  {ADVICE_DIVERGENCE, find_divergence},
                                  {ADVICE_IMBALANCE, find_imbalance},
                                  {ADVICE_PARTIAL_WARPS, find_partial_warps},
                                  {ADVICE_OCCUPANCY, find_low_occupancy},
                                  {0}};
/* These are tried only once no grave mistake is left, since a mistake would distort their gains. */
static const Finder REDESIGNS[] = {
    {ADVICE_DATA_REUSE, find_data_reuse}, {ADVICE_BARRIERS, find_many_barriers}, {0}};
/* These cost nothing and quote the size of the grid, so each launch has its own. */
static const Finder GRID_FLAWS[] = {
    {ADVICE_FEW_BLOCKS, find_few_blocks}, {ADVICE_LAST_WAVE, find_last_wave}, {0}};

static void find_each(Inquiry *inquiry, const Finder *finders, AdviceList *list) {
    for (const Finder *finder = finders; finder->find; finder++) {
        Advice advice = {.kind = finder->kind, .array = ""};
        if (finder->find(inquiry, &advice))
            advice_add(list, advice);
    }
}

static bool has_grave_flaw(const AdviceList *list) {
    return list->count && list->items->speedup >= ADVICE_GRAVE_SPEEDUP;
}

static Inquiry inquiry_into(Arena *arena, const FinishedLaunch *finished, bool may_experiment) {
    return (Inquiry){.arena = arena,
                     .finished = finished,
                     .kernel = finished->launch->kernel,
                     .lines = finished->lines,
                     .miniature = miniature_plan(arena, finished, may_experiment)};
}

typedef struct {
    Inquiry inquiry;
    AdviceList found;
} Experiments;

static void experiment(__attribute__((unused)) ErrorContext *errors, void *context) {
    Experiments *work = context;
    find_each(&work->inquiry, DEBUG_BUILD, &work->found);
    if (work->found.count)
        return;
    find_each(&work->inquiry, MISTAKES, &work->found);
    if (!has_grave_flaw(&work->found))
        find_each(&work->inquiry, REDESIGNS, &work->found);
}

/* Returns the advice with its texts in `keeper`, and adds what it has cost to `spent`. */
static AdviceList run_experiments(ErrorContext *errors, const FinishedLaunch *finished,
                                  bool may_experiment, Arena *keeper, int64_t *spent) {
    Arena *scratch = arena_scratch(errors->arena);
    Experiments work = {.inquiry = inquiry_into(scratch, finished, may_experiment)};
    bool has_run = error_try(scratch, errors->error, experiment, &work);
    if (!miniature_end(&work.inquiry.miniature) || !has_run)
        error_raise_no_memory(errors);
    *spent += work.inquiry.miniature.spent;
    AdviceList advice = advice_copy(keeper, &work.found);
    arena_free(scratch);
    return advice;
}

static RememberedAdvice likeness_of(const FinishedLaunch *finished) {
    const Launch *launch = finished->launch;
    const Counters *counters = &finished->totals->counters;
    return (RememberedAdvice){
        .kernel = launch->kernel,
        .threads = {launch->threads[0], launch->threads[1], launch->threads[2]},
        .shared_bytes = launch->shared_bytes,
        .figures = {finished->totals->cycles, volume(launch->blocks), counters->instructions,
                    finished->totals->thread_instructions, counters->global_sectors,
                    counters->shared_passes}};
}

/* Like launches have the same blocks, and figures that differ by at most a fifth. */
static bool is_alike(const RememberedAdvice *a, const RememberedAdvice *b) {
    bool is_near = a->kernel == b->kernel && a->shared_bytes == b->shared_bytes &&
                   memcmp(a->threads, b->threads, sizeof a->threads) == 0;
    for (int i = 0; i < LIKENESS_FIGURES; i++)
        is_near &= llabs(a->figures[i] - b->figures[i]) <= MAX(a->figures[i], b->figures[i]) / 5;
    return is_near;
}

/* A kernel whose small launches are all unlike would spend more on experiments than on running. So
 * after an allowance, it may spend only a share of what its launches have cost. */
static AdviceList recall_or_experiment(ErrorContext *errors, const FinishedLaunch *finished,
                                       AdviceMemo *memo) {
    enum { ALLOWANCE = 2000000, EARNED_PARTS = 8 };
    RememberedAdvice present = likeness_of(finished);
    memo->earned += finished->totals->counters.instructions;
    for (int64_t age = 1; age <= MIN(memo->count, REMEMBERED_LAUNCHES); age++) {
        const RememberedAdvice *earlier = memo->latest[(memo->count - age) % REMEMBERED_LAUNCHES];
        if (is_alike(earlier, &present))
            return earlier->advice;
    }
    if (memo->spent > ALLOWANCE + memo->earned / EARNED_PARTS)
        return run_experiments(errors, finished, false, errors->arena, &memo->spent);
    present.arena = arena_scratch(memo->arena);
    present.advice = run_experiments(errors, finished, true, present.arena, &memo->spent);
    RememberedAdvice **place = &memo->latest[memo->count % REMEMBERED_LAUNCHES];
    if (*place)
        arena_free((*place)->arena);
    else
        *place = NEW(memo->arena, RememberedAdvice, 1);
    **place = present;
    memo->count++;
    return present.advice;
}

/* Nobody can repair a library's kernel, so it is only told of its limit. */
AdviceList advisor_run(ErrorContext *errors, const FinishedLaunch *finished, AdviceMemo *memo) {
    const Kernel *ptx = kernel_ptx(finished->launch->kernel);
    AdviceList list = {0};
    if (!ptx->is_of_library) {
        list = memo ? recall_or_experiment(errors, finished, memo)
                    : run_experiments(errors, finished, true, errors->arena, &(int64_t){0});
        Inquiry inquiry = inquiry_into(errors->arena, finished, false);
        find_each(&inquiry, GRID_FLAWS, &list);
    }
    Advice limit;
    if (!has_grave_flaw(&list) && !ptx->is_debug_build &&
        limits_describe(errors->arena, finished, &limit))
        advice_add(&list, limit);
    return list;
}
