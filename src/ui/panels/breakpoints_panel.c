/* What to run to. Each kind is also chosen by the first letter of its name. */
#include "ui/screen/panes.h"
#include "ui/widgets/menu.h"

const char *const BREAKPOINT_NAMES[BREAK_NONE] = {"line", "divergence", "barrier",
                                                  "empty issue slot"};

void draw_breakpoints_panel(const Scene *scene, Rect area) {
    Canvas *canvas = scene->canvas;
    const ScreenState *state = scene->state;
    Rect box = menu_corner_box(area, 36, BREAK_NONE + 2),
         inside =
             canvas_box(canvas, box, ROLE_ACCENT, phrase("Run SM %d to the next", state->sm).text);
    for (int i = 0; i < BREAK_NONE; i++) {
        Pen pen = menu_row(canvas, state, &inside, i);
        pen_print(&pen, menu_role(state, i, ROLE_ACCENT), "%c  ", *BREAKPOINT_NAMES[i]);
        pen_print(&pen, menu_role(state, i, ROLE_TEXT), "%s", BREAKPOINT_NAMES[i]);
    }
    menu_put_footnote(canvas, box, "Enter or the letter; Esc");
}

UiCommand handle_breakpoints_panel(const ScreenState *state, KeyPress press) {
    if (press.key == PRESS_ENTER)
        return (UiCommand){CMD_SET_BREAKPOINT, state->cursor};
    for (int i = 0; i < BREAK_NONE; i++)
        if (press.key == *BREAKPOINT_NAMES[i])
            return (UiCommand){CMD_SET_BREAKPOINT, i};
    return menu_move(state, press.key, BREAK_NONE);
}
