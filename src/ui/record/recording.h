/* Records a lecture, or a range of cycles, as the frames that the visualizer would show. */
#pragma once

#include "ui/app/app.h"
#include "ui/screen/sentence.h"

/* A web page has each frame twice: at the size that was asked for, and laid out again for a phone
 * that is held upright. */
typedef enum { LAYOUT_MAIN, LAYOUT_PHONE, LAYOUT_COUNT } Layout;

/* What to record. */
typedef struct {
    bool is_lecture;
    Cycle first, last; /* the cycles, if it is no lecture; `last` may be NEVER */
    bool is_for_page;  /* record every layout, and keep the sentence out of the picture */
    const char *index_link, *next_link; /* the addresses that a page links to, or null */
} RecordingPlan;

typedef struct {
    Canvas canvases[LAYOUT_COUNT];
    Sentence sentence;
    Cycle cycle;
    bool is_step;   /* the frame shows a step of the lecture, and not the way to one */
    double seconds; /* how long the frame stays when the recording plays */
} RecordedFrame;

typedef struct {
    Arena arena;
    const App *app;
    RecordingPlan plan;
    LIST(RecordedFrame) frames;
    int64_t stride; /* in a range of cycles, the cycles from one frame to the next */
} Recording;

/* Moves the app through the frames. The app must outlive the recording. The caller frees the
 * recording, after an error too. */
bool recording_capture(Recording *recording, App *app, RecordingPlan plan, Error *error);
void recording_free(Recording *recording);
