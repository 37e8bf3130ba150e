/* The visualizer's state. It knows no terminal: keys go in, and app_draw shows the result. */
#pragma once

#include "ui/state/data_selection.h"

enum { FIRST_SPEED = 2, SPEED_COUNT = 12 };
/* Cycles a second; the last is as fast as the engine goes. */
extern const double SPEEDS[SPEED_COUNT];

typedef struct {
    bool playing;
    int speed;
    double clock, owed; /* when time last moved, and the part of a cycle that is due */
    int64_t stride;     /* the most cycles that one frame has time for */
    /* A step plays from one cycle to another in a set time. */
    bool animating;
    Cycle animation_from, animation_to;
    double animation_start, animation_seconds;
} Playback;

typedef struct {
    Arena arena;
    LIST(const char *) playlist;
    int position, skipped; /* in the playlist; and how far from there the files did not load */
    Assignments given;     /* on the command line, for every scenario */
    Program *program;      /* whose launches the playlist is, or null */
    Document *document;
    Replay *run, *other; /* `other` is the one to compare with, or null */
    RunConfig previous;  /* before the last change; its variant is NO_VARIANT if there was none */
    Phrase previous_total;

    Cycle cycle;
    View view;
    int sm, warp, step; /* `step` is -1 outside the lecture */
    int64_t zoom;
    int scroll, first_lane;
    Detail detail;
    DataChoice data;
    int finding; /* that was last gone to */
    Playback playback;
    Breakpoint breakpoint;
    int break_line;

    Theme theme;
    bool unicode, monochrome;
    int width, height;
    bool hides_keys, hides_narration;
    Panel panel;
    int cursor;        /* the panel's chosen row */
    int gpu_knob;      /* which bundled GPU it was last turned to */
    bool knobs_turned; /* since their panel opened */
    Prompt prompt;
    Phrase typed;
    Phrase notice; /* shown until the next key */
    bool notice_is_error;
    ProgressHook progress;
    bool quit;
} App;

/* With no names, the playlist is the bundled lessons. So it is with one that names a lesson. */
void app_start(App *app, const char *const *names, int count, Assignments given);
void app_free(App *app);
INLINE Cycle app_cycle(const App *app) {
    return app->cycle;
}

/* These leave everything as it was when they fail. */
bool app_open(App *app, int position, const char *variant, Error *error);
bool app_change(App *app, int variant, Assignments assignments, Error *error);
bool app_compare(App *app, int variant, Assignments assignments, Error *error);
/* Takes over the program, and opens the launch at that position or else its last. */
bool app_show_program(App *app, Program *program, int position, Error *error);
/* A program is compiled and run again. */
bool app_reload(App *app, Error *error);
void app_stop_comparing(App *app);

void app_notify(App *app, const char *format, ...) PRINTF(2);
void app_complain(App *app, const Error *error);

/* Brings the runs to `cycle`, which it keeps within them, and records what the view needs. */
void app_sync_runs(App *app);
/* Finds where the runs end. Returns false if it was stopped. */
bool app_find_ends(App *app);
/* NEVER unless the ends are known. */
Cycle app_last_cycle(const App *app);
DataSelection app_data(const App *app);
/* In the array that shows, which then stays. */
void app_select_element(App *app, int64_t element);
/* By its name. */
bool app_choose_array(App *app, Span name, Error *error);
/* The cycles in a cell of the timeline. */
int64_t app_scale(const App *app);
bool app_hides_totals(const App *app);
