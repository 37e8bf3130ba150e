#include "ui/app/cycle_search.h"

#include "ui/app/playback.h"
#include "ui/widgets/explain_results.h"

enum { FIRST_WINDOW = 256 };

static int selected_slot(const App *app) {
    return screen_slot(&app->screen, app->screen.run);
}

/* Runs forward up to `limit`. Returns the first or the last cycle in which the selected warp
 * changes its state, or -1 if there is no change. */
static Cycle scan_changes(App *app, Cycle limit, bool wants_first, bool *stopped) {
    Replay *run = app->screen.run;
    WarpStatus statuses[MAX_WARPS];
    Cycle next = sim_statuses(run->sim, app->screen.sm, statuses), found = -1;
    for (int64_t steps = 1; next <= limit && sim_outcome(run->sim) == OUTCOME_RUNNING &&
                            !(wants_first && found >= 0) && !*stopped;
         steps++) {
        WarpState before = statuses[selected_slot(app)].state;
        replay_seek(run, next, (ProgressHook){0});
        next = sim_statuses(run->sim, app->screen.sm, statuses);
        if (statuses[selected_slot(app)].state != before)
            found = sim_cycle(run->sim);
        *stopped = !replay_may_go_on(run, steps, app->progress);
    }
    return found;
}

void app_go_to_state_change(App *app, int direction) {
    bool stopped = false;
    Cycle found = direction > 0 ? scan_changes(app, NEVER, true, &stopped) : -1;
    for (Cycle window = FIRST_WINDOW, end = app->screen.cycle - 1;
         direction < 0 && found < 0 && end > 0 && !stopped; end -= window, window *= 4) {
        stopped = !replay_seek(app->screen.run, MAX(0, end - window), app->progress);
        found = scan_changes(app, end, false, &stopped);
    }
    if (stopped && (direction < 0 || found < 0))
        app_go_to(app, sim_cycle(app->screen.run->sim));
    else if (found >= 0 || direction < 0)
        app_go_to(app, MAX(found, 0));
    else
        app_notify(app, "W%d does not change its state again.", app->screen.warp);
}

void app_go_to_issue(App *app, int direction) {
    Replay *run = app->screen.run;
    const IdleSpan *open = &run->journal.sms[app->screen.sm].open;
    if (direction < 0) {
        if (replay_seek(run, MAX(0, app->screen.cycle - 1), app->progress))
            app_go_to(app, MAX(0, open->first - 1));
        return;
    }
    /* The end of an idle span is only the first cycle in which a warp could issue, so go on until a
     * warp really does. */
    bool goes_on = true;
    while (goes_on && open->first <= app->screen.cycle + 1 &&
           sim_outcome(run->sim) == OUTCOME_RUNNING)
        goes_on = replay_seek(run, folds_current_idle_span(&run->journal, app->screen.sm).end,
                              app->progress);
    app_go_to(app, MAX(app->screen.cycle, sim_cycle(run->sim)));
}

void app_go_to_cause(App *app) {
    Cycle cause = explain_cause_cycle(app->screen.run, app->screen.sm, selected_slot(app));
    if (cause >= 0)
        app_go_to(app, cause);
    else
        app_notify(app, "W%d is not waiting for anything that it issued.", app->screen.warp);
}

static bool has_empty_slot(const App *app) {
    const Sim *sim = app->screen.run->sim;
    bool has_block = false, is_idle = false;
    for (int place = 0; place < sim_block_slots(sim); place++)
        has_block |= sim_block(sim, app->screen.sm, place).state == BLOCK_RUNNING;
    for (int scheduler = 0; scheduler < app->screen.run->launch->gpu->schedulers; scheduler++)
        is_idle |= sim_next_issue(sim, app->screen.sm, scheduler) <= sim_cycle(sim);
    return has_block && is_idle;
}

static Cycle next_chance_of_empty_slot(const App *app) {
    const Sim *sim = app->screen.run->sim;
    WarpStatus statuses[MAX_WARPS];
    Cycle next = sim_statuses(sim, app->screen.sm, statuses);
    for (int scheduler = 0; scheduler < app->screen.run->launch->gpu->schedulers; scheduler++) {
        Cycle may_issue = sim_next_issue(sim, app->screen.sm, scheduler);
        if (may_issue > sim_cycle(sim))
            next = MIN(next, may_issue);
    }
    return has_empty_slot(app) ? sim_cycle(sim) + 1 : MIN(next, NEVER - 1);
}

bool app_run_sm_to_breakpoint(App *app) {
    Replay *run = app->screen.run;
    BreakpointWatch watch = {
        .breakpoint = app->breakpoint, .kernel = run->launch->kernel, .sm = app->screen.sm};
    bool wants_slot = app->breakpoint.kind == BREAK_EMPTY_SLOT, found = false, stopped = false;
    Observer observer = breakpoint_observer(&watch);
    sim_observe(run->sim, &observer);
    for (int64_t steps = 1; !found && !stopped && sim_outcome(run->sim) == OUTCOME_RUNNING;
         steps++) {
        replay_advance(run, wants_slot ? next_chance_of_empty_slot(app) : NEVER - 1, 1);
        found = wants_slot ? has_empty_slot(app) : watch.is_found;
        stopped = !replay_may_go_on(run, steps, app->progress);
    }
    sim_stop_observing(run->sim, &observer);
    Phrase what = breakpoint_text(app->breakpoint);
    if (found || stopped)
        app_go_to(app, sim_cycle(run->sim));
    if (watch.is_found)
        app->screen.warp = watch.issue.slot;
    if (found)
        app_notify(app, "Breakpoint: %s. B runs to the next.", what.text);
    else if (!stopped)
        app_notify(app, "The rest of the run has no %s on SM %d.", what.text, app->screen.sm);
    return found;
}
