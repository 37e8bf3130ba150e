/* Time that moves by itself. */
#include "ui/app/playback.h"
#include "host/clock.h"
#include "ui/screen/panes.h"
#include "ui/widgets/widgets.h"

#include <math.h>

#define FRAME_SECONDS (1.0 / 30)

void app_go_to(App *app, Cycle cycle) {
    app->playback.playing = app->playback.animating = false;
    app->cycle = cycle;
    app->scroll = 0;
}

void app_go_to_end(App *app) {
    if (app_find_ends(app)) {
        app_go_to(app, app_last_cycle(app));
        return;
    }
    app_go_to(app, sim_cycle(app->run->has_end ? app->other->sim : app->run->sim));
    app_notify(app, "Stopped at cycle %s.", phrase_number(app->cycle).text);
}

void app_toggle_playing(App *app, double now) {
    Playback *playback = &app->playback;
    bool was_moving = playback->playing || playback->animating;
    app_go_to(app, !was_moving && app->cycle >= app_last_cycle(app) ? 0 : app->cycle);
    *playback =
        (Playback){.playing = !was_moving, .speed = playback->speed, .clock = now, .stride = 1};
}

static double animate(App *app, double now) {
    Playback *playback = &app->playback;
    double share = (now - playback->animation_start) / playback->animation_seconds;
    playback->animating = share < 1;
    app->cycle =
        share < 1 ? playback->animation_from +
                        (Cycle)(share * (double)(playback->animation_to - playback->animation_from))
                  : playback->animation_to;
    app_sync_runs(app);
    return playback->animating ? FRAME_SECONDS : -1;
}

/* Play shows a fold for a moment, and then goes to its end. 0 outside one. */
static Cycle end_of_fold(const App *app) {
    enum { CYCLES_SHOWN = 4 };
    TimeCell lull = folds_current_idle_span(&app->run->journal, app->sm);
    bool skips = lull.is_fold && lull.end < NEVER && app->cycle - lull.first >= CYCLES_SHOWN &&
                 timeline_rows_fold_idle(app->other, app_scale(app)) &&
                 !PANES[app->view].shows_waiting;
    return skips ? lull.end : 0;
}

double app_keep_playing(App *app, double now) {
    Playback *playback = &app->playback;
    if (playback->animating)
        return animate(app, now);
    if (!playback->playing)
        return -1;
    double speed = SPEEDS[playback->speed];
    playback->owed =
        fmin(playback->owed + (now - playback->clock) * speed, (double)playback->stride + 0.5);
    playback->clock = now;
    Cycle cycles = (Cycle)playback->owed;
    playback->owed -= (double)cycles;
    app->cycle = MAX(app->cycle + cycles, cycles ? end_of_fold(app) : 0);

    /* The stride finds the most cycles that the engine manages in a frame, so keys still answer. */
    double before = clock_seconds();
    app_sync_runs(app);
    double took = clock_seconds() - before;
    if (took > 2 * FRAME_SECONDS)
        playback->stride = MAX(1, playback->stride / 2);
    else if (took < FRAME_SECONDS && cycles == playback->stride)
        playback->stride = MIN(playback->stride * 2, MAX_ZOOM);
    playback->playing &= app->cycle < app_last_cycle(app);
    return playback->playing ? fmax((1 - playback->owed) / speed, fmax(0, FRAME_SECONDS - took))
                             : -1;
}
