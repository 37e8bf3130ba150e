/* The visualizer as an application that knows no terminal: keys go in (input.h), and a canvas comes
 * out (display.h). This file opens, reloads and replaces the runs that the screen shows. */
#pragma once

#include "ui/canvas/theme.h"
#include "ui/state/data_selection.h"

/* The clocks of time that moves by itself. Times are in seconds. */
typedef struct {
    double clock;   /* when playback last moved */
    double owed;    /* the cycles that are due but not yet shown, mostly a fraction of one */
    int64_t stride; /* the most cycles that one frame has time for */
    /* The way to a lecture step is animated from one cycle to another in a set time. */
    Cycle animation_from, animation_to;
    double animation_start, animation_seconds;
} Playback;

/* Where the last search for a line stopped, and how many warps had met it in that cycle. */
typedef struct {
    Cycle cycle;
    int64_t times;
} BreakpointHit;

typedef struct {
    ScreenState screen;          /* the app owns the program, the document and the runs in it */
    Document *compared_document; /* of the compared run, if that is another launch */
    Arena arena;
    Assignments assignments; /* these apply to every scenario */
    int skipped; /* how many scenarios beside the open one failed to load; negative if before it */
    RunConfig previous; /* the run before the last change, or a variant of NO_VARIANT */
    int finding;        /* the hazard that the user last went to, or -1 */
    Playback playback;
    Breakpoint breakpoint;
    const char *breakpoint_text; /* as the user gave it */
    BreakpointHit last_hit;
    bool has_missed_breakpoint; /* that of the command line */
    Theme theme;
    bool unicode, monochrome;
    bool is_plain;     /* the screen is printed as text with no colours */
    int gpu_knob;      /* the bundled GPU that the preset knob stands at */
    bool knobs_turned; /* a knob has been turned since its panel opened */
    ProgressHook progress;
    bool quit;
} App;

/* The playlist is `names`. If there are no names, or the only name is a bundled lesson, the
 * playlist is all bundled lessons. */
void app_start(App *app, const char *const *names, int count, Assignments assignments);
void app_free(App *app);

/* The next eight functions leave the app as it was when they fail. */

/* Opens the scenario at that position of the playlist. `variant` may be null. */
bool app_open(App *app, int position, const char *variant, Error *error);
/* Replaces the run by another run of the open scenario. */
bool app_change(App *app, int variant, Assignments assignments, Error *error);
/* Opens a second run of the open scenario, to compare with. */
bool app_compare(App *app, int variant, Assignments assignments, Error *error);
/* Opens a launch of this or of the earlier run of the program, to compare with. */
bool app_compare_launch(App *app, const LaunchRecord *launch, Error *error);
/* Takes ownership of the program, which may be null, and keeps the present one as the earlier. If a
 * launch is on the screen, the launch that corresponds to it takes its place. */
bool app_show_program(App *app, Program *program, Error *error);
/* Reads the scenario's file again, or compiles and runs the CUDA program again. */
bool app_reload(App *app, Error *error);
/* Runs the program again, after a change of which launches its settings keep. The run to compare
 * with stays the same. */
bool app_keep_other_launches(App *app, Error *error);
/* As app_reload, with these flags for nvcc from now on. */
bool app_rebuild(App *app, const char *nvcc_flags, Error *error);

/* The flags that the open kernel was compiled with, or null. */
const char *app_nvcc_flags(const App *app);

/* `launch` is an index of the program's launches, or -1. Also chooses the row of its kernel. */
void app_choose_launch(App *app, int launch);
void app_stop_comparing(App *app);
/* These put a notice or an error on the status line, until the next key. */
void app_notify(App *app, const char *format, ...) PRINTF(2);
void app_complain(App *app, const Error *error);

/* Finds the last cycle of each run, by running it with no focus. Returns false if the user stops
 * the search. */
bool app_find_ends(App *app);
DataSelection app_data(const App *app);
/* Selects an element of the array that the data view shows. The view then stays on that array. */
void app_select_element(App *app, int64_t element);
bool app_choose_array(App *app, Span name, Error *error);
