#include "ui/record/recording.h"

#include "host/allocation.h"
#include "ui/app/display.h"
#include "ui/app/lecture.h"
#include "ui/app/playback.h"
#include "ui/screen/screen.h"

/* The most character cells in all frames together. LECTURE_CELLS keeps a lesson's page well under 2
 * MB. */
enum { LECTURE_CELLS = 400 * 80 * 24, RANGE_CELLS = 2000 * 80 * 24 };
enum { PHONE_WIDTH = 60, PHONE_HEIGHT = 29 };
#define FRAME_SECONDS 0.2
#define LONGEST_MOVE 5.0
#define SECONDS_A_CHARACTER 0.05

static void draw_frame(Recording *recording, App *app, RecordedFrame *frame, Layout layout) {
    app_go_to(app, frame->cycle);
    app_sync_runs(app);
    frame->canvases[layout] = app_draw(app);
    if (layout != LAYOUT_MAIN)
        return;
    const ScreenState *state = &app->screen;
    Scene scene = scene_of(&frame->canvases[layout], state, state->run, screen_scale(state));
    frame->sentence = sentence_of(&scene);
    frame->sentence.text = arena_format(&recording->arena, "%s", frame->sentence.text);
}

/* Draws the frames from the index `first` on. Each layout gets a pass of its own, because a
 * timeline that fits the width is worked out anew whenever the width changes. */
static void draw_frames(Recording *recording, App *app, int first) {
    int width = app->screen.width, height = app->screen.height;
    for (int i = first; i < recording->frames.count; i++)
        draw_frame(recording, app, &recording->frames.items[i], LAYOUT_MAIN);
    if (!recording->plan.is_for_page)
        return;
    app->screen.width = PHONE_WIDTH;
    app->screen.height = PHONE_HEIGHT;
    for (int i = first; i < recording->frames.count; i++)
        draw_frame(recording, app, &recording->frames.items[i], LAYOUT_PHONE);
    app->screen.width = width;
    app->screen.height = height;
}

/* Records every `stride`th cycle from `from` on, and then the cycle `to`, whose frame it returns.
 */
static RecordedFrame *capture_cycles(Recording *recording, App *app, Cycle from, Cycle to,
                                     int64_t stride, double seconds) {
    int first = recording->frames.count;
    for (Cycle cycle = from; cycle < to; cycle += stride)
        *APPEND(&recording->arena, recording->frames) =
            (RecordedFrame){.cycle = cycle, .seconds = seconds};
    RecordedFrame *last = APPEND(&recording->arena, recording->frames);
    *last = (RecordedFrame){.cycle = to, .seconds = 1};
    draw_frames(recording, app, first);
    return last;
}

/* Records the way to a step in at most `most` frames, and then the step itself. As with PageDown,
 * the way starts at the previous step, or at cycle 0 if the step shows another run. The
 * step speaks only in its own cycle, so the sentence of a frame on the way is about that frame. */
static bool capture_step(Recording *recording, App *app, int index, int64_t most, Error *error) {
    const LectureStep *step = &app->screen.document->steps.items[index];
    Cycle from = index && step->variant == step[-1].variant && step->compare == step[-1].compare
                     ? app->screen.cycle + 1
                     : 0;
    if (!app_show_step(app, index, error))
        return false;
    Cycle to = app->screen.cycle, stride = MAX(1, divide_up(to - from, most));
    double seconds = MIN(FRAME_SECONDS, ratio(LONGEST_MOVE * (double)stride, (double)(to - from)));
    RecordedFrame *frame = capture_cycles(recording, app, from, to, stride, seconds);
    frame->is_step = true;
    frame->seconds += SECONDS_A_CHARACTER * text_width(frame->sentence.text);
    return true;
}

bool recording_capture(Recording *recording, App *app, RecordingPlan plan, Error *error) {
    *recording = (Recording){.arena = allocation_arena(), .app = app, .plan = plan, .stride = 1};
    int steps = app->screen.document->steps.count, cells = app->screen.width * app->screen.height;
    app->screen.panel = PANEL_NONE;
    app->screen.hides_keys = true;
    app->screen.hides_narration = plan.is_for_page;
    for (int step = 0; step < steps && plan.is_lecture; step++)
        if (!capture_step(recording, app, step, MAX(1, LECTURE_CELLS / cells / steps), error))
            return false;
    if (plan.is_lecture)
        return true;
    app->screen.step = -1;
    if (plan.last == NEVER)
        app_find_ends(app);
    app_go_to(app, plan.last);
    app_sync_runs(app);
    Cycle last = app->screen.cycle;
    if (plan.first > last) {
        error_set(error, (Span){0}, "the run ends in cycle %s, before cycle %s",
                  phrase_number(last).text, phrase_number(plan.first).text);
        return false;
    }
    recording->stride = MAX(1, divide_up(last - plan.first, MAX(1, RANGE_CELLS / cells)));
    capture_cycles(recording, app, plan.first, last, recording->stride, FRAME_SECONDS);
    return true;
}

void recording_free(Recording *recording) {
    EACH (RecordedFrame, frame, recording->frames)
        for (int layout = 0; layout < LAYOUT_COUNT; layout++)
            canvas_free(&frame->canvases[layout]);
    arena_free(&recording->arena);
}
