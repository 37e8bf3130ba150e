#include "ui/app/display.h"

#include "ui/screen/panes.h"
#include "ui/screen/screen.h"
#include "ui/widgets/time_window.h"

/* Returns false if the user stops the work. */
static bool sync_run(App *app, Replay *run, ProgressHook progress) {
    int sm = (int)MIN(app->screen.sm, run->launch->gpu->sms - 1);
    int slot = CLAMP(app->screen.warp, 0, replay_warp_rows(run, sm) - 1);
    bool shows_variables = app->screen.view == VIEW_CODE || app->screen.panel == PANEL_VARIABLES;
    if (shows_variables && run->launch->kernel->scopes &&
        !(replay_seek(run, app->screen.cycle, progress) &&
          warp_variables_find(run, sm, slot, app->screen.lane,
                              app->screen.playing || app->screen.animating, progress)))
        return false;
    if (PANES[app->screen.view]->timeline != NO_TIMELINE)
        return replay_seek_with_timeline(
            run, app->screen.cycle, sm, screen_scale(&app->screen), app->screen.width,
            time_window_folds(app->screen.compared, screen_scale(&app->screen)), progress);
    Error error;
    if (app->screen.view == VIEW_PROFILE && !screen_hides_totals(&app->screen) &&
        !whole_run_find(run, progress, &error))
        app_complain(app, &error);
    if (app->screen.view == VIEW_LANES)
        return warp_trace_seek(run, app->screen.cycle, sm, slot, progress);
    if (!replay_seek(run, app->screen.cycle, progress))
        return false;
    bool shows_access = app->screen.view == VIEW_MEMORY || app->screen.view == VIEW_DATA;
    if (shows_access && app->screen.line &&
        !line_accesses_find(run, sm, slot, app->screen.line, progress))
        return false;
    DataSelection data = data_selection_of(run, sm, slot, &app->screen);
    return app->screen.view != VIEW_DATA || !data.array ||
           last_writers_find(run, sm, slot, data.array, data.element, progress);
}

/* The user has stopped a long seek. Pauses at the cycle that the run has reached, in a view and at
 * a zoom that need little further work. */
static void stay_at(App *app, Replay *run) {
    app->screen.playing = app->screen.animating = false;
    app->screen.cycle = MAX(0, sim_cycle(run->sim));
    if (run == app->screen.compared)
        app->screen.cycle = MIN(app->screen.cycle, sim_cycle(app->screen.run->sim));
    app->screen.zoom = 1;
    app->screen.line = 0;
    app->screen.view = app->screen.view == VIEW_DATA || app->screen.view == VIEW_LANES
                           ? VIEW_SM
                           : app->screen.view;
    app_notify(app, "Stopped at cycle %s.", phrase_number(app->screen.cycle).text);
}

void app_sync_runs(App *app) {
    if (!app->screen.run || screen_shows_program(&app->screen))
        return;
    app->screen.sm = (int)CLAMP(app->screen.sm, 0, app->screen.run->launch->gpu->sms - 1);
    ProgressHook progress = app->progress;
    for (bool synced = false; !synced;) {
        Cycle last = screen_last_cycle(&app->screen);
        app->screen.cycle = CLAMP(app->screen.cycle, 0, MIN(last, NEVER - 2));
        Replay *stopped = !sync_run(app, app->screen.run, progress) ? app->screen.run
                          : app->screen.compared && !sync_run(app, app->screen.compared, progress)
                              ? app->screen.compared
                              : NULL;
        if (stopped)
            stay_at(app, stopped);
        synced = !stopped && app->screen.cycle <= screen_last_cycle(&app->screen);
    }
    int rows = replay_warp_rows(app->screen.run, app->screen.sm),
        other_rows = app->screen.compared ? replay_warp_rows(app->screen.compared, 0) : 0;
    app->screen.warp = CLAMP(app->screen.warp, 0, MAX(rows, other_rows) - 1);
}

Canvas app_draw(const App *app) {
    Canvas canvas = canvas_new(app->screen.width, app->screen.height, &app->theme, app->unicode);
    canvas.is_plain = app->is_plain;
    screen_draw(&canvas, &app->screen);
    return canvas;
}
