#include "ui/app/lecture.h"

#include "scenario/step_stops.h"
#include "ui/app/display.h"
#include "ui/app/playback.h"
#include "ui/app/thread_search.h"

#include <math.h>

/* The way to a step plays at this many cycles a second, which an audience can follow, but for at
 * most LONGEST_ANIMATION seconds. */
#define ANIMATION_SPEED 6.0
#define LONGEST_ANIMATION 2.5

static bool is_configured(const App *app, const Replay *run, int variant) {
    return run ? run->config.variant == variant && run->config.count == app->assignments.count
               : variant == NO_VARIANT;
}

static bool is_configured_for(const App *app, const LectureStep *step) {
    return is_configured(app, app->screen.run, step->variant) &&
           is_configured(app, app->screen.compared, step->compare);
}

/* Returns false if the run ends before it comes to the step's breakpoint. */
static bool go_to_breakpoint(App *app, const LectureStep *step, Error *error) {
    Replay *run = app->screen.run;
    BreakpointWatch watch;
    if (!step_stops_watch(&run->arena, step, run->launch->kernel, &watch, error))
        return false;
    Observer observer = breakpoint_observer(&watch);
    bool is_stopped = !replay_search(run, &observer, &watch.is_found, app->progress);
    app_go_to(app, watch.is_found ? watch.issue.cycle : sim_cycle(run->sim));
    if (watch.is_found && watch.sites)
        app_go_to_lane(app, &watch.issue, watch.lane);
    else if (watch.is_found && step->selects_found_warp)
        app->screen.warp = watch.issue.slot;
    if (!watch.is_found && !is_stopped)
        step_stops_report_miss(step, &watch, error);
    return watch.is_found || is_stopped;
}

/* The step's cycle in the runs on the screen, or -1 if only a search can tell it. */
static Cycle cycle_of(const App *app, const LectureStep *step) {
    return step->at.kind == BREAK_NONE ? MIN(step->cycle, screen_last_cycle(&app->screen)) : -1;
}

bool app_show_step(App *app, int index, Error *error) {
    const LectureStep *step = &app->screen.document->steps.items[index];
    app->screen.step = index;
    app->screen.previous_total = (Phrase){""};
    if (!is_configured(app, app->screen.run, step->variant) &&
        !app_change(app, step->variant, app->assignments, error))
        return false;
    if (step->compare == NO_VARIANT)
        app_stop_comparing(app);
    else if (!is_configured(app, app->screen.compared, step->compare) &&
             !app_compare(app, step->compare, app->assignments, error))
        return false;
    app->screen.view = step->view;
    app->screen.detail = step->has_detail ? step->detail : app->screen.detail;
    app->screen.sm = step->sm;
    app->screen.warp = step->warp;
    app->screen.line = step->line;
    app->screen.data = (DataChoice){.element = -1};
    if (step->array.length && !app_choose_array(app, step->array, error))
        return false;
    app->screen.data.columns = step->columns;
    app->screen.zoom = step->zoom;
    if (app->screen.compared || app->screen.zoom == ZOOM_FIT)
        app_find_ends(app);
    bool is_reached = true;
    if (step->at.kind != BREAK_NONE)
        is_reached = go_to_breakpoint(app, step, error);
    else if (step->cycle == NEVER)
        app_go_to_end(app);
    else
        app_go_to(app, cycle_of(app, step));
    app_sync_runs(app);
    screen_mark_step(&app->screen);
    return is_reached;
}

static void show_or_complain(App *app, int index) {
    Error error;
    if (!app_show_step(app, index, &error))
        app_complain(app, &error);
}

void app_begin_lecture(App *app) {
    if (app->screen.document->steps.count > 0 &&
        cycle_of(app, app->screen.document->steps.items) == 0)
        show_or_complain(app, 0);
}

/* Opens the next or the previous scenario of the playlist. If that scenario does not load, the next
 * press of the key skips it. */
static bool open_neighbour(App *app, int direction) {
    Error error;
    int position = app->screen.position + direction + app->skipped;
    if (position < 0 || position >= app->screen.playlist.count) {
        app_notify(app, direction > 0 ? "This is the last step." : "This is the first step.");
        app->skipped = 0;
        return false;
    }
    bool opened = app_open(app, position, NULL, &error);
    app->skipped = opened ? 0 : app->skipped + direction;
    if (!opened)
        app_complain(app, &error);
    return opened;
}

void app_next_step(App *app, double now) {
    if (app->screen.animating) {
        app_go_to(app, app->playback.animation_to);
        return;
    }
    if (app->screen.step + 1 >= app->screen.document->steps.count) {
        if (open_neighbour(app, 1))
            app_begin_lecture(app);
        return;
    }
    Cycle from = is_configured_for(app, &app->screen.document->steps.items[app->screen.step + 1])
                     ? app->screen.cycle
                     : 0;
    show_or_complain(app, app->screen.step + 1);
    if (app->screen.cycle <= from)
        return;
    app->screen.playing = false;
    app->screen.animating = true;
    app->playback =
        (Playback){.animation_from = from,
                   .animation_to = app->screen.cycle,
                   .animation_start = now,
                   .animation_seconds = fmin(LONGEST_ANIMATION,
                                             (double)(app->screen.cycle - from) / ANIMATION_SPEED)};
    app->screen.cycle = from;
}

void app_previous_step(App *app) {
    if (app->screen.step > 0)
        show_or_complain(app, app->screen.step - 1);
    else if (app->screen.step == 0 && !screen_speaking_step(&app->screen))
        show_or_complain(app, 0);
    else if (open_neighbour(app, -1) && app->screen.document->steps.count > 0)
        show_or_complain(app, app->screen.document->steps.count - 1);
}

void app_follow_lecture(App *app) {
    if (!app->screen.run || app->screen.animating)
        return;
    const LectureStep *steps = app->screen.document->steps.items;
    if (app->screen.step >= 0 && app->screen.step_place.cycle == app->screen.cycle)
        return;
    for (int index = app->screen.step + 1; index < app->screen.document->steps.count; index++) {
        if (cycle_of(app, &steps[index]) == app->screen.cycle &&
            is_configured_for(app, &steps[index]) && steps[index].view == app->screen.view) {
            app->screen.step = index;
            screen_mark_step(&app->screen);
            return;
        }
    }
}
