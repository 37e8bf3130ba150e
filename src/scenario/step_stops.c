#include "scenario/step_stops.h"

#include "scenario/break_sites.h"

static void find_sites(ErrorContext *errors, void *context) {
    BreakpointWatch *watch = context;
    watch->sites = break_sites_find(errors, watch->kernel, watch->breakpoint);
}

bool step_stops_watch(Arena *arena, const LectureStep *step, const Kernel *kernel,
                      BreakpointWatch *watch, Error *error) {
    *watch = (BreakpointWatch){.breakpoint = step->at, .kernel = kernel, .sm = step->sm};
    return (!step->at.condition.at && !step->at.file.length) ||
           error_try(arena, error, find_sites, watch);
}

void step_stops_report_miss(const LectureStep *step, const BreakpointWatch *watch, Error *error) {
    error_set(error, step->stop, "step '%s' lies past the end of its run: %sSM %d %s %s%s %s",
              step->name, step->at.warp == ANY_WARP ? "" : phrase("W%d of ", step->at.warp).text,
              step->sm, watch->times ? "comes to" : "never comes to",
              step->at.kind == BREAK_LINE ? "" : "a ", breakpoint_text(step->at).text,
              watch->times ? phrase("only %s", phrase_count(watch->times, "time").text).text
                           : "at all");
}

/* Runs a variant until the watch has found its breakpoint, or up to the cycle `last`. Returns the
 * cycle that the run has reached, or -1 if the variant does not load. */
static Cycle run_variant(const Document *document, int variant, Assignments assignments,
                         BreakpointWatch *watch, Cycle last) {
    enum { STRIDE = 1 << 14 };
    Error ignored; /* the variant's own case reports it */
    Scenario *scenario = scenario_build(document, variant, assignments, &ignored);
    Sim *sim = scenario ? scenario_start(scenario, &ignored) : NULL;
    Observer observer = watch ? breakpoint_observer(watch) : (Observer){0};
    if (sim && watch)
        sim_observe(sim, &observer);
    while (sim && sim_outcome(sim) == OUTCOME_RUNNING && sim_cycle(sim) < last &&
           !(watch && watch->is_found))
        sim_run(sim, last + 1, STRIDE);
    Cycle reached = sim ? sim_cycle(sim) : -1;
    scenario_free(scenario);
    return reached;
}

static bool is_reached(const Scenario *scenario, const LectureStep *step, Assignments assignments,
                       Error *error) {
    const Document *document = scenario->document;
    if (step->at.kind != BREAK_NONE) {
        BreakpointWatch watch;
        Arena arena = {0};
        bool is_valid = step_stops_watch(&arena, step, scenario->launch.kernel, &watch, error);
        if (is_valid)
            run_variant(document, step->variant, assignments, &watch, NEVER - 1);
        arena_free(&arena);
        if (is_valid && !watch.is_found)
            step_stops_report_miss(step, &watch, error);
        return watch.is_found;
    }
    Cycle end = sim_cycle(scenario->sim);
    if (step->cycle == NEVER || step->cycle <= end)
        return true;
    /* A comparison lasts as long as the longer of its two runs. */
    if (step->compare != NO_VARIANT) {
        Cycle other_end = run_variant(document, step->compare, assignments, NULL, step->cycle);
        end = MAX(end, other_end);
    }
    if (step->cycle > end)
        error_set(error, step->stop,
                  "step '%s' lies past the end of its run: it stops in cycle %s, and the run ends "
                  "in cycle %s",
                  step->name, phrase_number(step->cycle).text, phrase_number(end).text);
    return step->cycle <= end;
}

bool step_stops_check(const Scenario *scenario, Assignments assignments, FILE *out) {
    const Document *document = scenario->document;
    bool are_reached = true;
    EACH (const LectureStep, step, document->steps) {
        Error error;
        if (&document->variants.items[step->variant] != scenario->variant ||
            is_reached(scenario, step, assignments, &error))
            continue;
        text_print(out, error_summary(&error).text);
        fputc('\n', out);
        are_reached = false;
    }
    return are_reached;
}
