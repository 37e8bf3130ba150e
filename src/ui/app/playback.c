#include "ui/app/playback.h"

#include "host/clock.h"
#include "ui/app/display.h"
#include "ui/app/lecture.h"
#include "ui/screen/panes.h"
#include "ui/screen/screen.h"
#include "ui/widgets/time_window.h"

#include <math.h>

#define FRAME_SECONDS (1.0 / 30)

void app_go_to(App *app, Cycle cycle) {
    app->screen.playing = app->screen.animating = false;
    app->screen.cycle = cycle;
    app->screen.scroll = 0;
}

void app_stop_at(App *app, const Replay *run) {
    app_go_to(app, MAX(0, sim_cycle(run->sim)));
    app_notify(app, "Stopped at cycle %s.", phrase_number(app->screen.cycle).text);
}

void app_go_to_end(App *app) {
    Replay *run = app->screen.run;
    bool has_arrived = run->may_focus && !app->screen.compared
                           ? focus_on_block(run, volume(run->launch->blocks) - 1, app->progress) &&
                                 replay_seek(run, NEVER, app->progress)
                           : app_find_ends(app);
    if (has_arrived)
        app_go_to(app, screen_last_cycle(&app->screen));
    else
        app_stop_at(app, run->has_end && app->screen.compared ? app->screen.compared : run);
}

void app_toggle_playing(App *app, double now) {
    bool was_moving = app->screen.playing || app->screen.animating;
    app_go_to(app, !was_moving && app->screen.cycle >= screen_last_cycle(&app->screen)
                       ? 0
                       : app->screen.cycle);
    app->screen.playing = !was_moving;
    app->playback = (Playback){.clock = now, .stride = 1};
}

static double animate(App *app, double now) {
    Playback *playback = &app->playback;
    double share = (now - playback->animation_start) / playback->animation_seconds;
    app->screen.animating = share < 1;
    app->screen.cycle =
        share < 1 ? playback->animation_from +
                        (Cycle)(share * (double)(playback->animation_to - playback->animation_from))
                  : playback->animation_to;
    app_sync_runs(app);
    return app->screen.animating ? FRAME_SECONDS : -1;
}

/* Playback shows the first few cycles of a folded idle span, and then skips the rest. Returns the
 * cycle to skip to, or 0 if there is nothing to skip. */
static Cycle end_of_fold(const App *app) {
    enum { CYCLES_SHOWN = 4 };
    TimeCell idle = folds_current_idle_span(&app->screen.run->journal, app->screen.sm);
    bool skips = idle.is_fold && idle.end < NEVER &&
                 app->screen.cycle - idle.first >= CYCLES_SHOWN &&
                 time_window_folds(app->screen.compared, screen_scale(&app->screen)) &&
                 !PANES[app->screen.view]->shows_waiting;
    return skips ? idle.end : 0;
}

double app_keep_playing(App *app, double now) {
    Playback *playback = &app->playback;
    if (app->screen.animating)
        return animate(app, now);
    if (!app->screen.playing)
        return -1;
    double speed = SPEEDS[app->screen.speed];
    playback->owed =
        fmin(playback->owed + (now - playback->clock) * speed, (double)playback->stride + 0.5);
    playback->clock = now;
    Cycle cycles = (Cycle)playback->owed;
    playback->owed -= (double)cycles;
    app->screen.cycle = MAX(app->screen.cycle + cycles, cycles ? end_of_fold(app) : 0);

    /* Adapt the stride to the most cycles that the engine manages in one frame, so that the screen
     * stays responsive. */
    double before = clock_seconds();
    app_sync_runs(app);
    double took = clock_seconds() - before;
    if (took > 2 * FRAME_SECONDS)
        playback->stride = MAX(1, playback->stride / 2);
    else if (took < FRAME_SECONDS && cycles == playback->stride)
        playback->stride = MIN(playback->stride * 2, MAX_ZOOM);
    app->screen.playing &= app->screen.cycle < screen_last_cycle(&app->screen);
    return app->screen.playing ? fmax((1 - playback->owed) / speed, fmax(0, FRAME_SECONDS - took))
                               : -1;
}

double app_prepare_frame(App *app, double now) {
    double wait = app_keep_playing(app, now);
    app_sync_runs(app);
    if (wait < 0)
        app_follow_lecture(app);
    return wait;
}
