#include "ui/app/trail.h"

#include "ui/app/playback.h"

TrailMark trail_mark(const App *app) {
    const ScreenState *screen = &app->screen;
    return (TrailMark){.position = screen->position,
                       .focus = screen->run->focus,
                       .cycle = screen->cycle,
                       .view = screen->view,
                       .sm = screen->sm,
                       .warp = screen->warp,
                       .lane = screen->lane,
                       .line = screen->line,
                       .data = screen->data};
}

void trail_push(App *app, const TrailMark *from) {
    ScreenState *screen = &app->screen;
    TrailMark to = trail_mark(app);
    if (to.position == from->position && to.focus == from->focus && to.cycle == from->cycle &&
        to.view == from->view && to.sm == from->sm && to.warp == from->warp &&
        to.lane == from->lane)
        return;
    if (screen->trail_length == TRAIL_MARKS)
        memmove(screen->trail, screen->trail + 1, --screen->trail_length * sizeof *from);
    screen->trail[screen->trail_length++] = *from;
}

bool trail_return(App *app, const TrailMark *mark) {
    ScreenState *screen = &app->screen;
    Error error;
    if (mark->position != screen->position && !app_open(app, mark->position, NULL, &error)) {
        app_complain(app, &error);
        return false;
    }
    if (mark->focus == NO_FOCUS) {
        focus_leave(screen->run);
    } else if (!focus_on_block(screen->run, mark->focus, app->progress)) {
        app_stop_at(app, screen->run);
        return false;
    }
    app_go_to(app, mark->cycle);
    screen->view = mark->view;
    screen->sm = mark->sm;
    screen->warp = mark->warp;
    screen->lane = mark->lane;
    screen->line = mark->line;
    screen->data = mark->data;
    return true;
}

void app_go_back(App *app) {
    ScreenState *screen = &app->screen;
    if (screen->trail_length == 0)
        app_notify(app, "There is no jump to go back from.");
    else if (trail_return(app, &screen->trail[screen->trail_length - 1]))
        screen->trail_length = MAX(screen->trail_length - 1, 0);
}
