/* All that the screen shows. The application fills one in; views and panels only read it. */
#pragma once

#include "cuda/session/program.h"
#include "ui/replay/replay.h"
#include "ui/state/ui_command.h"

/* Panels are numbered on from the views, since one table holds both. */
typedef enum {
    PANEL_NONE = -1,
    PANEL_HELP = VIEW_COUNT,
    PANEL_LESSONS,
    PANEL_KNOBS,
    PANEL_BREAKPOINTS,
    PANEL_OUTPUT,
    PANE_COUNT
} Panel;

typedef enum {
    PROMPT_NONE,
    PROMPT_CYCLE,
    PROMPT_LINE,
    PROMPT_SETTING,
    PROMPT_COLUMNS,
    PROMPT_ELEMENT
} Prompt;
typedef enum {
    BREAK_LINE,
    BREAK_DIVERGENCE,
    BREAK_BARRIER,
    BREAK_EMPTY_SLOT,
    BREAK_NONE
} Breakpoint;

extern const char *const BREAKPOINT_NAMES[BREAK_NONE];

/* Cycles a second that stand for as fast as the engine goes. */
#define FULL_SPEED 1e18

/* What the user has chosen in the data view. The rest follows the selected warp. */
typedef struct {
    Phrase array;    /* its name, or empty */
    int64_t columns; /* or 0 */
    int64_t element; /* or -1 */
} DataChoice;

typedef struct {
    int width, height;
    bool hides_keys, hides_narration; /* in a recording */
    const Theme *theme;
    bool unicode;

    const char *const *playlist;
    int playlist_count, position;
    const Program *program; /* whose launches the playlist is, or null */
    const Document *document;
    const Replay *run,
        *other; /* `run` is null until a lesson is chosen; `other` unless comparing */
    const char *previous_total; /* of the run before the last change, or empty */
    int step;                   /* -1 outside the lecture */
    bool hides_totals;          /* since they would answer the step's question */

    Cycle cycle, last_cycle; /* the last is NEVER unless it is known */
    bool playing, animating, is_usual_speed;
    double speed; /* cycles a second */

    View view;
    int sm, warp;
    int64_t scale; /* the cycles in a cell of the timeline */
    int scroll, first_lane;
    Detail detail;
    DataChoice data;

    Panel panel;
    int cursor; /* the panel's chosen row */
    const KeyBinding *bindings;
    int binding_count;

    Prompt prompt;
    const char *typed, *notice;
    bool notice_is_error;
} ScreenState;
