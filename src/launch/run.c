#include "launch/run.h"

typedef struct {
    const RunRequest *request;
    Launch timed; /* with no limit but the budget, if the values engine limits each block */
    Sim *sim;
    Fork *before, *after;
    Results results;
    const Findings *findings;
} Running;

static void set_counts(Results *results, LineCounts *lines, const Count *counts) {
    for (int pc = 0; pc < results->launch->kernel->code.count; pc++) {
        lines[pc].issued = counts[pc].issued;
        lines[pc].threads = counts[pc].threads;
    }
    total_work(results->launch->kernel, lines, &results->totals);
    results->lines = lines;
}

static Fork *fork_memory(Loader *loader, Memory *memory) {
    Fork *fork = memory_fork(memory);
    if (!fork)
        fail_for_memory(loader);
    return fork;
}

/* Goes back or forward to a fork, and drops it. */
static void return_to(Loader *loader, Memory *memory, Fork **fork) {
    if (!memory_restore(memory, *fork))
        fail_for_memory(loader);
    fork_free(memory, *fork);
    *fork = NULL;
}

/* An endless kernel has no findings. */
static Work find_values(Loader *loader, Running *run) {
    const RunRequest *request = run->request;
    ValuesJob job = {&request->device->memory, request->code,    request->launch, NULL,
                     request->threads,         request->progress};
    if (!request->checks_hazards)
        return values_run(loader, &job);
    Checked checked = find_hazards(loader, &job, run->before, true);
    run->findings = checked.findings->is_whole ? checked.findings : NEW(loader->arena, Findings, 1);
    return checked.work;
}

static int64_t instructions_of(const RunRequest *request, const Work *work) {
    int64_t instructions = 0;
    for (int pc = 0; pc < request->code->length; pc++)
        instructions += work->counts[pc].issued;
    return instructions;
}

/* Warps that wait in loops issue more with a clock than `instructions`, but not without end. */
static void time_whole(Running *run, int64_t instructions) {
    const RunRequest *request = run->request;
    while (!sim_outcome(run->sim) &&
           sim_instructions(run->sim) - instructions < request->launch->max_instructions) {
        sim_run(run->sim, NEVER, ESTIMATE_BUDGET / 8);
        progress_report(request->of_timing,
                        MIN(ratio((double)sim_instructions(run->sim), (double)instructions), 1),
                        sim_cycle(run->sim));
    }
}

/* Runs the launch again from the memory that it began with, and leaves the values engine's. A
 * sample that would end near the launch's end says little, and by then the end is cheap. */
static Warmed find_times(Loader *loader, Running *run, const Work *work) {
    const RunRequest *request = run->request;
    Memory *memory = &request->device->memory;
    int64_t instructions = instructions_of(request, work);
    Warmed warmed = {0};
    run->after = fork_memory(loader, memory);
    return_to(loader, memory, &run->before);
    if (instructions / 2 <= request->budget)
        time_whole(run, instructions);
    else
        warmed =
            sim_sample(loader->arena, run->sim, request->budget, instructions, request->of_timing);
    return_to(loader, memory, &run->after);
    return warmed;
}

static void run_both(Loader *loader, void *context) {
    Running *run = context;
    const RunRequest *request = run->request;
    const Launch *launch = request->launch;
    Warmed warmed = {0};
    if (request->budget) {
        run->sim = sim_new(request->device, request->code, &run->timed, loader->error);
        if (!run->sim)
            give_up(loader);
    }
    if (request->budget || request->checks_hazards)
        run->before = fork_memory(loader, &request->device->memory);
    /* The values engine goes first, since it is the quicker to see that a kernel is endless. */
    Work work = find_values(loader, run);
    if (run->sim && work.state.outcome != OUTCOME_LIMIT)
        warmed = find_times(loader, run, &work);
    Results *results = &run->results;
    LineCounts *lines = NEW(loader->arena, LineCounts, request->code->length);
    *results = (Results){
        launch,
        .totals = {work.state.outcome, .divergent_branches = work.state.divergent_branches,
                   .blocks_started = work.blocks_started, .blocks_done = work.blocks_done},
        .lines = lines,
        .message = span_string(loader->arena, span_literal(work.state.message.text)),
        .stopped_at = work.state.stopped_at,
        .fault = work.state.fault,
        .printed = work.printed,
        .findings = run->findings,
        .ptx_instructions = instructions_of(request, &work)};
    Outcome timed = run->sim ? sim_outcome(run->sim) : OUTCOME_RUNNING;
    if (timed == work.state.outcome) {
        results->totals = sim_totals(run->sim);
        sim_line_counts(run->sim, lines);
    } else if (warmed.lines && work.state.outcome == OUTCOME_FINISHED) {
        results->totals = sim_project(loader->arena, run->sim, &warmed, &work, lines);
        results->is_estimated = true;
    } else {
        set_counts(results, lines, work.counts);
        return;
    }
    results->has_clock = true;
}

Results run_launch(Loader *loader, const RunRequest *request) {
    Running run = {request, .timed = *request->launch};
    if (run.timed.limits_each_block)
        run.timed.max_instructions = INT64_MAX;
    bool succeeded = attempt(loader->arena, loader->error, run_both, &run);
    fork_free(&request->device->memory, run.before);
    fork_free(&request->device->memory, run.after);
    sim_free(run.sim);
    if (!succeeded)
        give_up(loader);
    return run.results;
}

typedef struct {
    const RunRequest *request, *of_machine;
    Fork *before, *after;
    Results results;
} Retiming;

static void run_both_codes(Loader *loader, void *context) {
    Retiming *run = context;
    Memory *memory = &run->request->device->memory;
    RunRequest untimed = *run->request;
    untimed.budget = 0;
    run->before = fork_memory(loader, memory);
    Results of_ptx = run->results = run_launch(loader, &untimed);
    if (of_ptx.totals.outcome == OUTCOME_LIMIT)
        return;
    run->after = fork_memory(loader, memory);
    bool is_timed = of_ptx.totals.outcome == OUTCOME_FINISHED;
    if (is_timed) {
        return_to(loader, memory, &run->before);
        run->before = fork_memory(loader, memory);
        run->results = run_launch(loader, run->of_machine);
        is_timed = run->results.totals.outcome == OUTCOME_FINISHED;
    }
    /* A launch that stops is timed as the code that tells why. */
    if (!is_timed) {
        RunRequest unchecked = *run->request;
        unchecked.checks_hazards = false;
        return_to(loader, memory, &run->before);
        run->results = run_launch(loader, &unchecked);
    }
    return_to(loader, memory, &run->after);
    run->results.printed = of_ptx.printed;
    run->results.findings = of_ptx.findings;
    run->results.ptx_instructions = of_ptx.totals.counters.instructions;
}

Results run_with_machine_code(Loader *loader, const RunRequest *request, const Launch *launch,
                              const Code *code) {
    RunRequest of_machine = *request;
    of_machine.launch = launch;
    of_machine.code = code;
    of_machine.checks_hazards = false;
    Retiming run = {request, &of_machine, .before = NULL};
    bool succeeded = attempt(loader->arena, loader->error, run_both_codes, &run);
    fork_free(&request->device->memory, run.before);
    fork_free(&request->device->memory, run.after);
    if (!succeeded)
        give_up(loader);
    return run.results;
}

void borrow_times(Arena *arena, Results *results, const Results *earlier, const Launch *launch) {
    int count = launch->kernel->code.count;
    Totals own = results->totals;
    LineCounts *lines =
        memcpy(NEW(arena, LineCounts, count), earlier->lines, count * sizeof *lines);
    results->totals = earlier->totals;
    scale_figures(&results->totals, lines, count,
                  ratio((double)results->ptx_instructions, (double)earlier->ptx_instructions));
    /* Only the counts of the PTX are known exactly. */
    for (int pc = 0; pc < count && !launch->kernel->machine; pc++) {
        lines[pc].issued = results->lines[pc].issued;
        lines[pc].threads = results->lines[pc].threads;
    }
    if (!launch->kernel->machine)
        results->totals.divergent_branches = own.divergent_branches;
    total_work(launch->kernel, lines, &results->totals);
    results->launch = launch;
    results->lines = lines;
    results->has_clock = results->is_estimated = true;
}
