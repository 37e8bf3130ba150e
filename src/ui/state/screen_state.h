/* Everything that decides what the screen shows. The application holds one ScreenState and changes
 * it; views and panels only read it. */
#pragma once

#include "cuda/session/program.h"
#include "ui/replay/replay.h"

/* A panel opens on top of the view. Panels are numbered on from the views, because one table,
 * PANES, holds both. */
typedef enum {
    PANEL_NONE = -1,
    PANEL_HELP = VIEW_COUNT,
    PANEL_LESSONS,
    PANEL_KNOBS,
    PANEL_BREAKPOINTS,
    PANEL_OUTPUT,
    PANEL_VARIABLES,
    PANE_COUNT
} Panel;

/* What the user is being asked to type. */
typedef enum {
    PROMPT_NONE,
    PROMPT_CYCLE,
    PROMPT_LINE,
    PROMPT_SETTING,
    PROMPT_COLUMNS,
    PROMPT_BLOCK,
    PROMPT_THREAD,
    PROMPT_ELEMENT
} Prompt;

/* The speeds of playback, in cycles a second. The last, FULL_SPEED, is as fast as the engine goes.
 */
#define FULL_SPEED 1e18
enum { FIRST_SPEED = 2, SPEED_COUNT = 12 };
extern const double SPEEDS[SPEED_COUNT];

/* What the user has chosen in the data view. Whatever is not chosen follows the selected warp. */
typedef struct {
    Phrase array;    /* the array's name, or empty */
    int64_t columns; /* the elements in a row, or 0 */
    int64_t element; /* the selected element, or -1 */
} DataChoice;

/* What the user has chosen on the screen of a program. */
typedef struct {
    int row;    /* as program_rows.h numbers them */
    int launch; /* an index of the program's launches, or -1 if it has none */
    int marked; /* the launch to compare with, or -1 */
    int zoom;   /* how often the time that the width stands for has been halved */
} ProgramChoice;

/* What the screen showed when it came to the current step of the lecture. */
typedef struct {
    Cycle cycle;
    View view;
    int sm, warp;
} StepPlace;

/* A place that the user has jumped away from. */
typedef struct {
    int position; /* in the playlist */
    int64_t focus;
    Cycle cycle;
    View view;
    int sm, warp, lane, line;
    DataChoice data;
} TrailMark;

enum { TRAIL_MARKS = 64 };

typedef struct {
    int width, height;
    bool hides_keys, hides_narration; /* a recording leaves these rows out */

    LIST(const char *) playlist; /* the scenarios that can be opened, by name or path */
    int position;                /* of the open scenario in the playlist */
    Program *program;            /* the CUDA program whose launches are the playlist, or null */
    Program *earlier;            /* the same program before it was last run again, or null */
    Document *document;          /* the open scenario's file */
    Replay *run;                 /* null until a scenario or a launch is opened */
    Replay *compared;            /* the run that `run` is compared with, or null */
    Phrase launch_labels[2];     /* if `compared` is another launch: its name, and that of `run` */
    Phrase previous_total;       /* the total cycles before the last change, or empty */
    int step;                    /* the step of the lecture, or -1 */
    StepPlace step_place;

    Cycle cycle;
    bool playing;   /* time moves at `speed` */
    bool animating; /* time moves to the cycle of a lecture step */
    int speed;      /* an index into SPEEDS */

    View view;
    int sm, warp;        /* the selected SM and warp slot */
    int lane;            /* the selected lane of that warp */
    bool follows_thread; /* the user has chosen that lane, so the code names its thread */
    int64_t zoom;        /* the cycles in a cell of the timeline, or ZOOM_FIT */
    int scroll;          /* the rows by which the user has scrolled the code */
    Detail detail;       /* whether the code shows as CUDA lines or as instructions */
    int line;            /* whose access views 4 and 7 show, or 0 for the warp's last access */
    DataChoice data;
    int advice; /* the chosen item of the profile */
    ProgramChoice choice;
    TrailMark trail[TRAIL_MARKS]; /* the way back, with the latest place last */
    int trail_length;

    Panel panel;
    int cursor; /* the panel's chosen row */
    Prompt prompt;
    Phrase typed;  /* at the prompt so far */
    Phrase notice; /* a message that shows until the next key */
    bool notice_is_error;
} ScreenState;

/* The last cycle of the longer run, or NEVER while the end of a run is unknown. */
Cycle screen_last_cycle(const ScreenState *state);
/* Whether the screen shows the CUDA program that has been run, and not one of its launches. */
bool screen_shows_program(const ScreenState *state);
/* Whether the kernels are compiled from a .cu file, so that they can be compiled for debugging. */
bool screen_has_cuda_file(const ScreenState *state);
/* The first or the second of the two runs that are compared. Another launch comes before `run`. */
const Replay *screen_compared_run(const ScreenState *state, int place);
/* The selected warp slot, clamped to those of the run. */
int screen_slot(const ScreenState *state, const Replay *run);
/* The selected warp's block: the one in its slot now, or else the last that was there, or -1. */
int64_t screen_block(const ScreenState *state, const Replay *run);
/* The index within that block of the selected lane's thread, which may lie past the block's end. */
int64_t screen_thread(const ScreenState *state, const Replay *run);
/* As in "thread (5, 2) of block (1, 3)". The warp must have a block. */
Phrase screen_thread_text(const ScreenState *state, const Replay *run);
/* Whether the lecture step asks a question, which the totals would answer. */
bool screen_hides_totals(const ScreenState *state);
/* Notes that the current step speaks of what the screen shows now. */
void screen_mark_step(ScreenState *state);
/* The step that speaks of what the screen shows, or null once the user has moved away from it. */
const LectureStep *screen_speaking_step(const ScreenState *state);
