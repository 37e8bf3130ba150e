/* The help screen: the keys, the views, and what the marks mean. It is in this folder because it
 * lists the tables of bindings.c and panes.c. */
#include "ui/screen/bindings.h"
#include "ui/screen/panes.h"
#include "ui/widgets/legend.h"
#include "ui/widgets/menu.h"

static void draw_help_panel(const Scene *scene, Rect box) {
    Canvas *canvas = scene->canvas;
    const ScreenState *state = scene->state;
    enum { COLUMN_WIDTH = 38, KEY_WIDTH = 10 };
    static const Bitmask issues = 1 << ROLE_ARITHMETIC | 1 << ROLE_LOAD | 1 << ROLE_STORE |
                                  1 << ROLE_ATOMIC | 1 << ROLE_JUMP | 1 << ROLE_ARRIVE |
                                  1 << ROLE_EMPTY_SLOT;
    static const Bitmask data_waits = 1 << ROLE_MEMORY | 1 << ROLE_SHARED | 1 << ROLE_DEPENDENCY;
    static const Bitmask other_waits =
        1 << ROLE_BARRIER | 1 << ROLE_BRANCH | 1 << ROLE_UNIT | 1 << ROLE_READY;
    static const Bitmask lanes = 1 << ROLE_LANE_ACTIVE | 1 << ROLE_LANE_WAITING |
                                 1 << ROLE_LANE_MASKED | 1 << ROLE_LANE_EXITED |
                                 1 << ROLE_LANE_ABSENT;
    const Bitmask legends[] = {issues, data_waits, other_waits, lanes};
    Rect area = canvas_box(canvas, box, ROLE_ACCENT, "Keys");
    int count = BINDING_COUNT;
    int columns = CLAMP(area.width / COLUMN_WIDTH, 1, 2), rows = (int)divide_up(count, columns);
    int first = CLAMP(state->cursor, 0, MAX(0, rows - area.height)),
        width = MIN(area.width / columns, 50);
    Rect table = rect_cut_top(&area, rows + (area.height > rows + (int)COUNT(legends) + 1));
    for (int i = 0; i < count; i++) {
        Pen pen = pen_at(canvas,
                         (Rect){.x = table.x + i / rows * width,
                                .y = table.y,
                                .width = width - (i < rows),
                                .height = table.height},
                         i % rows - first),
            label = pen_split(&pen, KEY_WIDTH);
        pen_print(&label, ROLE_ACCENT, "%s", BINDINGS[i].label);
        pen_print(&pen, ROLE_TEXT, "%s", BINDINGS[i].help);
    }
    Pen pen = pen_next(canvas, &area);
    for (int view = 0; view < VIEW_COUNT; view++)
        pen_print(&pen, ROLE_TEXT, "%c %s  ", PANES[view]->key, VIEW_NAMES[view]);
    rect_cut_top(&area, area.height > (int)COUNT(legends));
    for (size_t i = 0; i < COUNT(legends); i++)
        legend_draw(canvas, rect_cut_top(&area, 1), legends[i]);
    menu_put_footnote(canvas, box,
                      rows > table.height ? "↑ ↓ scroll; Esc closes"
                                          : "A click selects a warp, a cycle or an SM. Esc closes");
}

/* The help has no chosen row, so the cursor holds the first row that shows. */
static UiCommand handle_help_panel(const ScreenState *state, int key) {
    enum { MOST_ROWS = 64 };
    return menu_move(state, key, MOST_ROWS);
}

const Pane HELP_PANEL = {.key = '?',
                         .draw = draw_help_panel,
                         .name = "help",
                         .handle = handle_help_panel,
                         .fills_screen = true};
