/* The [step]s of a scenario, and the way from one scenario to the next. */
#include "ui/app/playback.h"

#include <math.h>

/* Slow enough for a room to follow, and over well within three seconds. */
#define ANIMATION_SPEED 6.0
#define LONGEST_ANIMATION 2.5

static bool is_configured(const App *app, const Replay *run, int variant) {
    return run ? run->config.variant == variant && run->config.count == app->given.count
               : variant == NO_VARIANT;
}

static bool is_configured_for(const App *app, const LectureStep *step) {
    return is_configured(app, app->run, step->variant) &&
           is_configured(app, app->other, step->compare);
}

bool app_show_step(App *app, int index, Error *error) {
    const LectureStep *step = &app->document->steps.items[index];
    app->step = index;
    app->previous_total = (Phrase){""};
    if (!is_configured(app, app->run, step->variant) &&
        !app_change(app, step->variant, app->given, error))
        return false;
    if (step->compare == NO_VARIANT)
        app_stop_comparing(app);
    else if (!is_configured(app, app->other, step->compare) &&
             !app_compare(app, step->compare, app->given, error))
        return false;
    app->view = step->view;
    app->detail = step->has_detail ? step->detail : app->detail;
    app->sm = step->sm;
    app->warp = step->warp;
    app->data = (DataChoice){.element = -1};
    if (step->array.length && !app_choose_array(app, step->array, error))
        return false;
    app->data.columns = step->columns;
    app->zoom = step->zoom;
    if (app->other || app->zoom == ZOOM_FIT)
        app_find_ends(app);
    if (step->cycle == NEVER)
        app_go_to_end(app);
    else
        app_go_to(app, MIN(step->cycle, app_last_cycle(app)));
    return true;
}

static void show_or_complain(App *app, int index) {
    Error error;
    if (!app_show_step(app, index, &error))
        app_complain(app, &error);
}

void app_begin_lecture(App *app) {
    if (app->document->steps.count > 0 && app->document->steps.items[0].cycle == 0)
        show_or_complain(app, 0);
}

/* One that does not load is stepped over by the next press. */
static bool open_neighbour(App *app, int direction) {
    Error error;
    int position = app->position + direction + app->skipped;
    if (position < 0 || position >= app->playlist.count) {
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
    Playback *playback = &app->playback;
    if (playback->animating) {
        app_go_to(app, playback->animation_to);
        return;
    }
    if (app->step + 1 >= app->document->steps.count) {
        if (open_neighbour(app, 1))
            app_begin_lecture(app);
        return;
    }
    Cycle from =
        is_configured_for(app, &app->document->steps.items[app->step + 1]) ? app->cycle : 0;
    show_or_complain(app, app->step + 1);
    if (app->cycle <= from)
        return;
    *playback = (Playback){.speed = playback->speed,
                           .animating = true,
                           .animation_from = from,
                           .animation_to = app->cycle,
                           .animation_start = now,
                           .animation_seconds = fmin(
                               LONGEST_ANIMATION, (double)(app->cycle - from) / ANIMATION_SPEED)};
    app->cycle = from;
}

void app_previous_step(App *app) {
    if (app->step > 0)
        show_or_complain(app, app->step - 1);
    else if (app->cycle > 0 && app->step == 0 && app->document->steps.items[0].cycle == 0)
        show_or_complain(app, 0);
    else if (open_neighbour(app, -1) && app->document->steps.count > 0)
        show_or_complain(app, app->document->steps.count - 1);
}

void app_follow_lecture(App *app) {
    if (!app->run || app->playback.animating)
        return;
    const LectureStep *steps = app->document->steps.items;
    Cycle last = app_last_cycle(app);
    if (app->step >= 0 && MIN(steps[app->step].cycle, last) == app->cycle)
        return;
    for (int index = app->step + 1; index < app->document->steps.count; index++) {
        if (MIN(steps[index].cycle, last) == app->cycle && is_configured_for(app, &steps[index]) &&
            steps[index].view == app->view) {
            app->step = index;
            return;
        }
    }
}
