/* The commands that keys give to the application. A view or a panel returns a command, and changes
 * nothing itself. */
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
    CMD_SWITCH_BUILD,
    CMD_ASK_CYCLE,
    CMD_ASK_SETTING,
    CMD_REPEAT_BREAKPOINT,
    CMD_NEXT_THEME,
    CMD_OPEN_LINES,
    CMD_ASK_COLUMNS,
    CMD_ASK_ELEMENT,
    CMD_ASK_BLOCK,
    CMD_ASK_THREAD,
    CMD_GO_TO_WRITE,
    CMD_NEXT_WRONG,
    CMD_GO_BACK,
    CMD_SHOW_ADVICE,
    CMD_OPEN_ROW,
    CMD_MARK_LAUNCH,
    CMD_QUIT,

    /* For these commands the value is a direction: negative is back, and positive is forward. */
    CMD_CHANGE_SPEED,
    CMD_STEP_CYCLE,
    CMD_JUMP,
    CMD_STEP_LINE,
    CMD_FIND_CHANGE,
    CMD_SKIP_IDLE,
    CMD_NEXT_HAZARD,
    CMD_STEP_LECTURE,
    CMD_SELECT_WARP,
    CMD_SELECT_SM,
    CMD_SCROLL, /* moves through the warps, unless the view has something else to scroll */
    CMD_SCROLL_CODE,
    CMD_SCROLL_LANES,
    CMD_NEXT_VIEW,
    CMD_ZOOM,
    CMD_NEXT_VARIANT,
    CMD_NEXT_ARRAY,
    CMD_NEXT_ELEMENT,
    CMD_NEXT_DATA_ROW,
    CMD_NEXT_ACCESS_LINE,

    CMD_OPEN_PANE,     /* the value is a View or a Panel */
    CMD_MOVE_CURSOR,   /* the value is a row of the panel */
    CMD_CHOOSE_ITEM,   /* the value is a row of the program, or an item of the profile's advice */
    CMD_CHOOSE_LAUNCH, /* the value is an index of the program's launches */
    CMD_ZOOM_PROGRAM,  /* the value is a ProgramChoice's zoom */
    CMD_OPEN_LESSON,   /* the value is a position in the playlist */
    CMD_TURN_KNOB,     /* the value is a KnobTurn */
    CMD_SET_BREAKPOINT /* the value is a BreakKind */
} CommandKind;

typedef struct {
    CommandKind kind;
    int value;
} UiCommand;
