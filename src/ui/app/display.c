#include "ui/app/display.h"

#include "ui/screen/bindings.h"
#include "ui/screen/screen.h"

ScreenState app_screen_state(const App *app) {
    return (ScreenState){
        .width = app->width,
        .height = app->height,
        .hides_keys = app->hides_keys,
        .hides_narration = app->hides_narration,
        .theme = &app->theme,
        .unicode = app->unicode,
        .playlist = app->playlist.items,
        .playlist_count = app->playlist.count,
        .position = app->position,
        .program = app->program,
        .document = app->document,
        .run = app->run,
        .other = app->other,
        .previous_total = app->previous_total.text,
        .step = app->step,
        .hides_totals = app_hides_totals(app),
        .cycle = app->cycle,
        .last_cycle = app->run ? app_last_cycle(app) : NEVER,
        .playing = app->playback.playing,
        .animating = app->playback.animating,
        .is_usual_speed = app->playback.speed == FIRST_SPEED,
        .speed = SPEEDS[app->playback.speed],
        .view = app->view,
        .sm = app->sm,
        .warp = app->warp,
        .scale = app->run ? app_scale(app) : 1,
        .scroll = app->scroll,
        .first_lane = app->first_lane,
        .detail = app->detail,
        .data = app->data,
        .panel = app->panel,
        .cursor = app->cursor,
        .bindings = BINDINGS,
        .binding_count = BINDING_COUNT,
        .prompt = app->prompt,
        .typed = app->typed.text,
        .notice = app->notice.text,
        .notice_is_error = app->notice_is_error,
    };
}

Canvas app_draw(const App *app) {
    ScreenState state = app_screen_state(app);
    return screen_draw(&state);
}
