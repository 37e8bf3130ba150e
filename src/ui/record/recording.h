/* A lecture, or a range of cycles, as the screens that the visualizer would show. */
#pragma once

#include "ui/app/app.h"
#include "ui/canvas/canvas.h"

typedef struct {
    bool is_lecture;
    Cycle first, last; /* otherwise; the last may be NEVER */
} RecordingPlan;

typedef struct {
    Canvas canvas;
    int step;       /* that it shows or leads to, or -1 */
    bool is_stop;   /* the step's own frame */
    double seconds; /* for which it stays when the film plays */
} RecordedFrame;

typedef struct {
    Arena arena;
    const App *app;
    LIST(RecordedFrame) shots;
    int64_t stride; /* the cycles from one shot of a range to the next */
} Recording;

/* Moves the app, which must outlive the film. The caller frees it, after an error too. */
bool recording_capture(Recording *film, App *app, RecordingPlan script, Error *error);
void recording_free(Recording *film);
/* What is said at the shot. */
const char *recording_narration(const Recording *film, const RecordedFrame *shot);
