/* What a key asks of the application. Views and panels return these, and change nothing. */
#pragma once

#include "ui/canvas/keycodes.h"

typedef enum {
    CMD_NONE,
    CMD_PLAY,
    CMD_BACK_TO_CAUSE,
    CMD_FIT,
    CMD_EDIT_KNOB,
    CMD_START_KNOBS,
    CMD_UNDO_KNOBS,
    CMD_COMPARE,
    CMD_RELOAD,
    CMD_ASK_CYCLE,
    CMD_ASK_SETTING,
    CMD_REPEAT_BREAKPOINT,
    CMD_NEXT_THEME,
    CMD_OPEN_LINES,
    CMD_ASK_COLUMNS,
    CMD_ASK_ELEMENT,
    CMD_QUIT,

    /* The value is a direction: negative is back, and positive is forward. */
    CMD_CHANGE_SPEED,
    CMD_STEP_CYCLE,
    CMD_JUMP,
    CMD_FIND_CHANGE,
    CMD_SKIP_IDLE,
    CMD_NEXT_HAZARD,
    CMD_STEP_LECTURE,
    CMD_SELECT_WARP,
    CMD_SELECT_SM,
    CMD_SCROLL, /* through the warps, unless the view has something else to scroll */
    CMD_SCROLL_CODE,
    CMD_SCROLL_LANES,
    CMD_NEXT_VIEW,
    CMD_ZOOM,
    CMD_NEXT_VARIANT,
    CMD_NEXT_ARRAY,
    CMD_NEXT_ELEMENT,
    CMD_NEXT_DATA_ROW,

    CMD_OPEN_PANE,     /* the value is a View or a Panel */
    CMD_MOVE_CURSOR,   /* a row of the panel */
    CMD_OPEN_LESSON,   /* a position in the playlist */
    CMD_TURN_KNOB,     /* a Turn */
    CMD_SET_BREAKPOINT /* a Breakpoint */
} CommandKind;

typedef struct {
    CommandKind kind;
    int value;
} UiCommand;
