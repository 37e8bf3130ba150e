#include "ui/record/recording.h"

#include "host/allocation.h"
#include "ui/app/display.h"
#include "ui/app/lecture.h"
#include "ui/app/playback.h"

/* The most character cells in all frames together. LECTURE_CELLS keeps a lesson's page well under 2
 * MB. */
enum { LECTURE_CELLS = 400 * 80 * 24, RANGE_CELLS = 2000 * 80 * 24 };
#define SHOT_SECONDS 0.2
#define LONGEST_MOVE 5.0
#define SECONDS_A_CHARACTER 0.05

const char *recording_narration(const Recording *film, const RecordedFrame *shot) {
    const char *words = shot->step < 0 ? film->app->screen.run->scenario->about
                                       : film->app->screen.document->steps.items[shot->step].words;
    return words ? words : "";
}

static RecordedFrame *shoot(Recording *film, App *app, Cycle cycle, double seconds) {
    app_go_to(app, cycle);
    app_sync_runs(app);
    RecordedFrame *shot = APPEND(&film->arena, film->shots);
    *shot = (RecordedFrame){.canvas = app_draw(app), .step = app->screen.step, .seconds = seconds};
    return shot;
}

/* Records the way to a step in at most `most` frames, and then the step itself. As with PageDown,
 * the way starts at the previous step, or at cycle 0 if the step shows another run. */
static bool shoot_step(Recording *film, App *app, int index, int64_t most, Error *error) {
    const LectureStep *step = &app->screen.document->steps.items[index];
    Cycle from = index && step->variant == step[-1].variant && step->compare == step[-1].compare
                     ? app->screen.cycle + 1
                     : 0;
    if (!app_show_step(app, index, error))
        return false;
    app_sync_runs(app);
    Cycle to = app->screen.cycle, stride = MAX(1, divide_up(to - from, most));
    double seconds = MIN(SHOT_SECONDS, ratio(LONGEST_MOVE * (double)stride, (double)(to - from)));
    for (Cycle cycle = from; cycle < to; cycle += stride)
        shoot(film, app, cycle, seconds);
    RecordedFrame *stop = shoot(film, app, to, 0);
    stop->is_stop = true;
    stop->seconds = 1 + SECONDS_A_CHARACTER * text_width(recording_narration(film, stop));
    return true;
}

bool recording_capture(Recording *film, App *app, RecordingPlan script, Error *error) {
    *film = (Recording){.arena = allocation_arena(), .app = app, .stride = 1};
    int steps = app->screen.document->steps.count, cells = app->screen.width * app->screen.height;
    app->screen.panel = PANEL_NONE;
    for (int step = 0; step < steps && script.is_lecture; step++)
        if (!shoot_step(film, app, step, MAX(1, LECTURE_CELLS / cells / steps), error))
            return false;
    if (script.is_lecture)
        return true;
    app->screen.step = -1;
    if (script.last == NEVER)
        app_find_ends(app);
    app_go_to(app, script.last);
    app_sync_runs(app);
    Cycle last = app->screen.cycle;
    if (script.first > last) {
        error_set(error, (Span){0}, "the run ends in cycle %s, before cycle %s",
                  phrase_number(last).text, phrase_number(script.first).text);
        return false;
    }
    film->stride = MAX(1, divide_up(last - script.first, MAX(1, RANGE_CELLS / cells)));
    for (Cycle cycle = script.first; cycle < last; cycle += film->stride)
        shoot(film, app, cycle, SHOT_SECONDS);
    shoot(film, app, last, 1);
    return true;
}

void recording_free(Recording *film) {
    EACH (RecordedFrame, shot, film->shots)
        canvas_free(&shot->canvas);
    arena_free(&film->arena);
}
