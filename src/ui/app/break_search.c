/* A short launch is searched in the timed engine, so the first lane is the first in time. A long
 * debug launch would take too long that way. There the functional engine finds the first block that
 * meets the breakpoint, and only that block is timed; see ui/replay/focus.c. The timed engine has
 * the last word in both cases, since atomics and races can give it other values. */
#include "ui/app/break_search.h"

#include "host/allocation.h"
#include "host/source.h"
#include "scenario/break_sites.h"
#include "simt/inspect/break_probes.h"
#include "simt/thread_names.h"
#include "timing/inspect.h"
#include "ui/app/cycle_search.h"
#include "ui/app/playback.h"
#include "ui/app/thread_search.h"
#include "ui/app/trail.h"

enum {
    STRIDE = 256,              /* the instructions that the run may go on past the breakpoint */
    NEAR_INSTRUCTIONS = 500000 /* that a long launch with no focus is timed for at first */
};

typedef struct {
    App *app;
    bool from_start;
    int sm; /* or ANY_SM */
    BreakpointWatch watch;
    bool has_sites; /* the launch's kernel has code on the line */
    bool is_stopped;
} LaunchSearch;

typedef struct {
    App *app;
    Span text;
} BreakpointText;

static void read_breakpoint(ErrorContext *errors, void *context) {
    const BreakpointText *given = context;
    Span kept = span_from_option(errors->arena, given->text.source ? given->text.source->name : "b",
                                 span_string(errors->arena, given->text));
    given->app->breakpoint = breakpoint_parse(errors, kept, &(Names){0});
    given->app->breakpoint_text = kept.at;
    given->app->last_hit = (BreakpointHit){.cycle = -1};
}

bool app_set_breakpoint(App *app, Span text, Error *error) {
    return error_try(&app->arena, error, read_breakpoint, &(BreakpointText){app, text});
}

/* Times the run until the breakpoint is met, or its block is no longer alone if it has a focus, or
 * it has issued `most` instructions. */
static void search_timed(LaunchSearch *search, int64_t most) {
    Replay *run = search->app->screen.run;
    Observer observer = breakpoint_observer(&search->watch);
    sim_observe(run->sim, &observer);
    for (int64_t strides = 1;
         !search->watch.is_found && !search->is_stopped &&
         sim_outcome(run->sim) == OUTCOME_RUNNING && strides <= most / STRIDE &&
         (run->focus == NO_FOCUS || sim_blocks_started(run->sim) <= run->focus + 1);
         strides++) {
        replay_advance(run, NEVER - 1, STRIDE);
        search->is_stopped = !replay_may_go_on(run, strides, search->app->progress);
    }
    sim_stop_observing(run->sim, &observer);
}

static void search_blocks(LaunchSearch *search, Arena *arena, int64_t first) {
    App *app = search->app;
    Replay *run = app->screen.run;
    BreakProbes *probes = break_probes_insert(arena, &run->scenario->lowered, search->watch.sites);
    search->watch.times = search->watch.breakpoint.time - app->breakpoint.time;
    while (first < volume(run->launch->blocks) && !search->watch.is_found && !search->is_stopped) {
        break_probes_reset(probes);
        search->is_stopped =
            !focus_search_code(run, first, &probes->code, &probes->is_met, app->progress) ||
            (probes->is_met && !focus_on_block(run, probes->block, app->progress));
        /* With no block found, a focus is that of the block in which the launch ends. */
        if (search->is_stopped || run->focus == NO_FOCUS)
            return;
        history_jump(&run->history, -1);
        search_timed(search, INT64_MAX);
        if (sim_outcome(run->sim) != OUTCOME_RUNNING)
            return;
        first = run->focus + 1;
    }
}

static void search_launch(ErrorContext *errors, void *context) {
    LaunchSearch *search = context;
    App *app = search->app;
    Replay *run = app->screen.run;
    const Kernel *kernel = run->launch->kernel;
    search->watch = (BreakpointWatch){.breakpoint = app->breakpoint,
                                      .kernel = kernel,
                                      .sm = search->sm,
                                      .sites = break_sites_find(errors, kernel, app->breakpoint)};
    if (!(search->has_sites = search->watch.sites))
        return;
    bool is_long = run->may_focus && !kernel->sass;
    if (search->from_start || (is_long && run->focus == NO_FOCUS && app->screen.cycle == 0)) {
        focus_leave(run);
        history_jump(&run->history, -1);
        search->from_start = true;
    } else if (app->screen.cycle == app->last_hit.cycle) {
        /* Other warps may have met the breakpoint in the same cycle. */
        history_jump(&run->history, app->screen.cycle - 1);
        replay_seek(run, app->screen.cycle - 1, (ProgressHook){0});
        search->watch.breakpoint.time += app->last_hit.times;
    }
    if (!is_long || !search->from_start)
        search_timed(search, is_long && run->focus == NO_FOCUS ? NEAR_INSTRUCTIONS : INT64_MAX);
    if (is_long && !search->watch.is_found && sim_outcome(run->sim) == OUTCOME_RUNNING)
        search_blocks(search, errors->arena, run->focus + 1);
}

static void show_hit(App *app, const BreakpointWatch *watch) {
    ScreenState *screen = &app->screen;
    Replay *run = screen->run;
    bool is_same_cycle =
        watch->issue.cycle == app->last_hit.cycle && watch->times > app->breakpoint.time;
    app->last_hit =
        (BreakpointHit){.cycle = watch->issue.cycle, .times = is_same_cycle ? watch->times : 1};
    app_go_to_lane(app, &watch->issue, watch->lane);
    replay_seek(run, screen->cycle, (ProgressHook){0});
    screen->view = VIEW_CODE;
    app_notify(
        app, "Breakpoint: %s, in %s%s. B runs to the next.", breakpoint_text(app->breakpoint).text,
        screen_thread_text(screen, run).text,
        screen->program && screen->program->launches.count > 1
            ? phrase(" of launch %s",
                     phrase_number(screen->program->launches.items[screen->position].number).text)
                  .text
            : "");
}

/* The search through all launches. */
typedef struct {
    Arena arena;
    Names idle_kernels; /* those for which the breakpoint means nothing */
    bool has_sites;     /* some kernel has code on the line */
    int next_line;      /* the first after it on which some kernel has code, or NO_NEXT_LINE */
    bool is_wrong;      /* some kernel has refused the condition */
    Error refusal;
} ProgramSearch;

static BreakResult search_open_launch(App *app, ProgramSearch *whole, bool from_start, int sm) {
    const Kernel *kernel = app->screen.run->launch->kernel;
    LaunchSearch search = {.app = app, .from_start = from_start, .sm = sm};
    Arena arena = {0};
    Error error;
    bool is_valid = error_try(&arena, &error, search_launch, &search);
    arena_free(&arena);
    whole->has_sites |= search.has_sites;
    if (!is_valid && !whole->is_wrong)
        whole->refusal = error;
    whole->is_wrong |= !is_valid;
    whole->next_line = MIN(whole->next_line, break_sites_next_line(kernel, app->breakpoint));
    if (!search.has_sites)
        names_intern(&whole->idle_kernels, &whole->arena, kernel->name, strlen(kernel->name), 0);
    if (search.watch.is_found)
        show_hit(app, &search.watch);
    return search.watch.is_found ? BREAK_REACHED : search.is_stopped ? BREAK_STOPPED : BREAK_MISSED;
}

/* Only the first launches of a series are saved. To find the breakpoint in a later one, the program
 * runs again, and the runtime also saves the launches that meet it. */
static bool rerun_with_breakpoint(App *app, Error *error) {
    SessionSettings *settings = &app->screen.program->execution.settings;
    snprintf(settings->breakpoint, sizeof settings->breakpoint, "%s", app->breakpoint_text);
    return app_keep_other_launches(app, error);
}

static BreakResult search_later_launches(App *app, ProgramSearch *whole, Error *error) {
    ScreenState *screen = &app->screen;
    BreakResult result = BREAK_MISSED;
    bool may_rerun =
        strcmp(screen->program->execution.settings.breakpoint, app->breakpoint_text) != 0;
    for (int i = screen->position + 1;
         result == BREAK_MISSED && i < screen->program->launches.count; i++) {
        const LaunchRecord *launch = &screen->program->launches.items[i];
        if (names_find(&whole->idle_kernels, span_literal(launch->kernel)) ||
            (!launch->is_saved && !may_rerun))
            continue;
        if (launch->is_saved ? !app_open(app, i, NULL, error) : !rerun_with_breakpoint(app, error))
            return BREAK_REFUSED;
        if (i == screen->position) {
            result = search_open_launch(app, whole, true, ANY_SM);
        } else {
            may_rerun = false;
            i--;
        }
    }
    return result;
}

static Phrase missing_line_text(Breakpoint breakpoint, int next) {
    breakpoint.condition = (Span){0};
    return phrase("no kernel has code on %s%s", breakpoint_text(breakpoint).text,
                  next < NO_NEXT_LINE ? phrase("; the next line that has is %d", next).text : "");
}

/* Every SM comes to most lines in the same cycles. So a line with no condition is looked for on the
 * selected SM first, and B goes on in time rather than from SM to SM. */
static BreakResult search_line(App *app, bool from_start, Error *error) {
    ScreenState *screen = &app->screen;
    ProgramSearch whole = {.arena = allocation_arena(), .next_line = NO_NEXT_LINE};
    TrailMark start = trail_mark(app);
    BreakResult result = BREAK_MISSED;
    if (!from_start && !app->breakpoint.condition.at && !screen->run->may_focus)
        result = search_open_launch(app, &whole, false, screen->sm);
    if (result == BREAK_MISSED &&
        (from_start || replay_seek(screen->run, screen->cycle, app->progress)))
        result = search_open_launch(app, &whole, from_start, ANY_SM);
    if (result == BREAK_MISSED && screen->program)
        result = search_later_launches(app, &whole, error);
    arena_free(&whole.arena);
    if (result == BREAK_STOPPED)
        app_stop_at(app, screen->run);
    if (result != BREAK_MISSED)
        return result;
    trail_return(app, &start);
    if (!whole.has_sites) {
        if (whole.is_wrong)
            *error = whole.refusal;
        else
            error_set(error, (Span){0}, "%s",
                      missing_line_text(app->breakpoint, whole.next_line).text);
        return BREAK_REFUSED;
    }
    app_notify(app, "%s comes to %s.", from_start ? "No thread" : "From here on, no thread",
               breakpoint_text(app->breakpoint).text);
    return BREAK_MISSED;
}

BreakResult app_search_breakpoint(App *app, bool from_start, Error *error) {
    if (app->breakpoint.kind == BREAK_LINE)
        return search_line(app, from_start, error);
    return app_run_sm_to_breakpoint(app) ? BREAK_REACHED : BREAK_MISSED;
}

void app_run_to_breakpoint(App *app, bool from_start) {
    Error error;
    if (app_search_breakpoint(app, from_start, &error) == BREAK_REFUSED)
        app_complain(app, &error);
}
