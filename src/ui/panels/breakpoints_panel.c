/* The menu of breakpoints to run to. The first letter of a breakpoint's name also chooses it. */
#include "ui/state/pane.h"
#include "ui/widgets/menu.h"

static void draw_breakpoints_panel(const Scene *scene, Rect area) {
    Canvas *canvas = scene->canvas;
    const ScreenState *state = scene->state;
    Rect box = menu_corner_box(area, 36, BREAK_NONE + 2),
         inside =
             canvas_box(canvas, box, ROLE_ACCENT, phrase("Run SM %d to the next", state->sm).text);
    for (int i = 0; i < BREAK_NONE; i++) {
        Pen pen = menu_row(canvas, state, &inside, i);
        pen_print(&pen, menu_role(state, i, ROLE_ACCENT), "%c  ", *BREAKPOINT_NAMES[i]);
        pen_print(&pen, menu_role(state, i, ROLE_TEXT), "%s", BREAKPOINT_NAMES[i]);
        pen_print(&pen, menu_role(state, i, ROLE_MUTED), "%s",
                  i == BREAK_LINE ? ", or line if condition" : "");
    }
    menu_put_footnote(canvas, box, "Enter or the letter; Esc");
}

static UiCommand handle_breakpoints_panel(const ScreenState *state, int key) {
    if (key == PRESS_ENTER)
        return (UiCommand){CMD_SET_BREAKPOINT, state->cursor};
    for (int i = 0; i < BREAK_NONE; i++)
        if (key == *BREAKPOINT_NAMES[i])
            return (UiCommand){CMD_SET_BREAKPOINT, i};
    return menu_move(state, key, BREAK_NONE);
}

const Pane BREAKPOINTS_PANEL = {.key = 'b',
                                .draw = draw_breakpoints_panel,
                                .name = "breakpoints",
                                .handle = handle_breakpoints_panel};
