/* The help screen: the keys, and what the colours and the letters mean. It is in this folder
 * because it lists the table of bindings.c. */
#include "ui/screen/bindings.h"
#include "ui/state/pane.h"
#include "ui/widgets/menu.h"

/* Each row is one of the six colours. Its marks follow, up to one with no words. */
static const struct {
    ThemeRole role;
    const char *name;
    struct {
        ThemeRole role;
        const char *words;
    } marks[7];
} MEANINGS[] = {
    {ROLE_ARITHMETIC,
     "issuing",
     {{ROLE_ARITHMETIC, "arithmetic"},
      {ROLE_LOAD, "load"},
      {ROLE_STORE, "store"},
      {ROLE_ATOMIC, "atomic"},
      {ROLE_JUMP, "branch"},
      {ROLE_ARRIVE, "barrier"}}},
    {ROLE_MEMORY, "memory", {{ROLE_MEMORY, "stalled on global memory"}}},
    {ROLE_DEPENDENCY,
     "waiting",
     {{ROLE_DEPENDENCY, "dependency"},
      {ROLE_SHARED, "shared memory"},
      {ROLE_BRANCH, "held by a branch"}}},
    {ROLE_UNIT, "unit", {{ROLE_UNIT, "waits for an execution unit that is busy"}}},
    {ROLE_BARRIER, "barrier", {{ROLE_BARRIER, "waits for the rest of its block"}}},
    {ROLE_READY, "ready", {{ROLE_READY, "could issue, but was not picked"}}},
};

static void draw_meanings(Canvas *canvas, Rect area, int first_row) {
    for (size_t i = 0; i < COUNT(MEANINGS); i++) {
        Pen pen = pen_at(canvas, area, first_row + (int)i);
        pen_print(&pen, MEANINGS[i].role, " %-8s", MEANINGS[i].name);
        for (int mark = 0; MEANINGS[i].marks[mark].words; mark++) {
            pen.x += 1 + (mark > 0);
            pen_glyph(&pen, ROLE_TEXT,
                      canvas->theme->glyphs[MEANINGS[i].marks[mark].role][canvas->unicode], 1);
            pen_print(&pen, ROLE_MUTED, " %s", MEANINGS[i].marks[mark].words);
        }
    }
}

static void draw_help_panel(const Scene *scene, Rect box) {
    Canvas *canvas = scene->canvas;
    const ScreenState *state = scene->state;
    enum { COLUMN_WIDTH = 38, KEY_WIDTH = 10 };
    Rect area = canvas_box(canvas, box, ROLE_ACCENT, "Keys");
    const KeyBinding **lines = NEW(&canvas->arena, const KeyBinding *, BINDING_COUNT);
    int count = 0;
    for (const KeyBinding *binding = BINDINGS; binding < BINDINGS + BINDING_COUNT; binding++)
        if (binding->label)
            lines[count++] = binding;
    int columns = CLAMP(area.width / COLUMN_WIDTH, 1, 2), rows = (int)divide_up(count, columns);
    int all_rows = rows + 1 + (int)COUNT(MEANINGS),
        first = CLAMP(state->cursor, 0, MAX(0, all_rows - area.height)),
        width = MIN(area.width / columns, 50);
    for (int i = 0; i < count; i++) {
        Pen pen = pen_at(canvas,
                         (Rect){.x = area.x + i / rows * width,
                                .y = area.y,
                                .width = width - (i < rows),
                                .height = area.height},
                         i % rows - first),
            label = pen_split(&pen, KEY_WIDTH);
        pen_print(&label, ROLE_ACCENT, "%s", lines[i]->label);
        pen_print(&pen, ROLE_TEXT, "%s", lines[i]->help);
    }
    draw_meanings(canvas, area, rows + 1 - first);
    menu_put_footnote(canvas, box,
                      all_rows > area.height
                          ? "↑ ↓ scroll to the colours; Esc closes"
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
