/* All variables of the selected warp, for when the code view has no room for them. */
#include "ui/state/pane.h"
#include "ui/widgets/menu.h"
#include "ui/widgets/variable_list.h"

static void draw_variables_panel(const Scene *scene, Rect box) {
    Rect area = canvas_box(scene->canvas, box, ROLE_ACCENT, "Variables");
    if (variable_list_height(scene, area.width))
        variable_list_draw(scene, area);
    else
        canvas_paragraph(scene->canvas, area, ROLE_TEXT,
                         scene->kernel->scopes
                             ? "The selected warp is not in the kernel now."
                             : "Only a debug build has variables. Press Esc, and then d.");
    menu_put_footnote(scene->canvas, box, "< > lane; Esc closes");
}

static UiCommand handle_variables_panel(__attribute__((unused)) const ScreenState *state, int key) {
    return key == '<' || key == '>' ? (UiCommand){CMD_SCROLL_LANES, key == '<' ? -1 : 1}
                                    : (UiCommand){.kind = CMD_NONE};
}

const Pane VARIABLES_PANEL = {.key = 'D',
                              .draw = draw_variables_panel,
                              .name = "variables",
                              .handle = handle_variables_panel,
                              .fills_screen = true};
