/* Records a lecture, or a range of cycles, as the frames that the visualizer would show. */
#pragma once

#include "ui/app/app.h"
#include "ui/canvas/canvas.h"

/* What to record. */
typedef struct {
    bool is_lecture;
    Cycle first, last; /* the cycles, if it is no lecture; `last` may be NEVER */
} RecordingPlan;

typedef struct {
    Canvas canvas;
    int step;       /* the lecture step that the frame shows or leads up to, or -1 */
    bool is_stop;   /* the frame is the one at which its step pauses */
    double seconds; /* how long the frame stays when the recording plays */
} RecordedFrame;

typedef struct {
    Arena arena;
    const App *app;
    LIST(RecordedFrame) frames;
    int64_t stride; /* in a range of cycles, the cycles from one frame to the next */
} Recording;

/* Moves the app through the frames. The app must outlive the recording. The caller frees the
 * recording, after an error too. */
bool recording_capture(Recording *recording, App *app, RecordingPlan plan, Error *error);
void recording_free(Recording *recording);
/* The words that go with the frame: those of its lecture step, or else the scenario's
 * description. */
const char *recording_narration(const Recording *recording, const RecordedFrame *frame);
