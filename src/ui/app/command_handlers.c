#include "ui/app/command_handlers.h"

#include "host/source.h"
#include "ui/app/advice_search.h"
#include "ui/app/break_search.h"
#include "ui/app/cycle_search.h"
#include "ui/app/debug_build.h"
#include "ui/app/element_search.h"
#include "ui/app/hazard_search.h"
#include "ui/app/launches.h"
#include "ui/app/lecture.h"
#include "ui/app/line_search.h"
#include "ui/app/playback.h"
#include "ui/app/run_changes.h"
#include "ui/app/trail.h"
#include "ui/app/write_search.h"
#include "ui/screen/panes.h"
#include "ui/screen/screen.h"

enum { ROWS_TO_SCROLL = 3 };

static void jump(App *app, int direction) {
    if (direction < 0) {
        focus_leave(app->screen.run);
        app_go_to(app, 0);
    } else {
        app_go_to_end(app);
    }
}

static void step_lecture(App *app, int direction, double now) {
    if (direction < 0)
        app_previous_step(app);
    else
        app_next_step(app, now);
}

static void scroll_code(App *app, int direction) {
    int rows = app->screen.run->listing.rows.count + 2 * app->screen.run->listing.lines.count;
    app->screen.scroll = CLAMP(app->screen.scroll + ROWS_TO_SCROLL * direction, -rows, rows);
}

static void select_lane(App *app, int direction) {
    app->screen.lane =
        (int)CLAMP(app->screen.lane + direction, 0, app->screen.run->launch->gpu->warp_size - 1);
    app->screen.follows_thread = true;
}

/* Goes to the next level of detail: CUDA lines, instructions under their lines, or SASS in
 * order. */
static void open_lines(App *app) {
    Detail last = app->screen.run->launch->kernel->sass ? DETAIL_IN_ORDER : DETAIL_UNDER_LINES;
    app->screen.detail = app->screen.detail < last ? app->screen.detail + 1 : DETAIL_SOURCE;
    app->screen.scroll = 0;
    if (app->screen.run->listing.lines.count == 0)
        app_notify(app, "This kernel has no CUDA lines, so its instructions always show.");
}

/* After the last array, the data view follows the selected warp's accesses again. */
static void next_array(App *app, int direction) {
    const DataArrays *arrays = &app->screen.run->arrays;
    int index = arrays->count;
    for (int i = 0; i < arrays->count; i++)
        index = strcmp(arrays->items[i].name, app->screen.data.array.text) == 0 ? i : index;
    index = (index + direction + arrays->count + 1) % (arrays->count + 1);
    app->screen.view = VIEW_DATA;
    app->screen.data =
        (DataChoice){.array = phrase("%s", index < arrays->count ? arrays->items[index].name : ""),
                     .element = -1};
    if (index == arrays->count)
        app_notify(app, "The view follows the accesses of the selected warp.");
}

static void move_in_data(App *app, int rows, int columns) {
    DataSelection data = app_data(app);
    int64_t element = data.element + rows * data.columns + columns;
    if (data.array && element >= 0 && element < data.array->length)
        app_select_element(app, element);
}

/* Chooses the next or the previous line that accesses memory. Past the last such line, the view
 * shows the warp's last access again. */
static void next_access_line(App *app, int direction) {
    const Kernel *kernel = app->screen.run->launch->kernel;
    int from = app->screen.line || direction > 0 ? app->screen.line : INT32_MAX, nearest = 0;
    for (int pc = 0; pc < kernel->code.count; pc++) {
        int line = breakpoint_line_of(kernel, pc);
        bool lies_between = direction > 0 ? line > from && (!nearest || line < nearest)
                                          : line < from && line > nearest;
        if (lies_between && kernel->code.items[pc].effects & MEMORY_REQUEST)
            nearest = line;
    }
    app->screen.line = nearest;
    if (!nearest)
        app_notify(app, "The view follows the last access of the selected warp.");
}

static void ask_of_data(App *app, Prompt prompt) {
    app->screen.view = VIEW_DATA;
    app->screen.prompt = prompt;
}

static void zoom(App *app, int direction) {
    app->screen.view = VIEW_TIMELINE;
    int64_t scale = screen_scale(&app->screen);
    app->screen.zoom = CLAMP(direction > 0 ? scale * 2 : scale / 2, 1, MAX_ZOOM);
}

static void fit(App *app) {
    app->screen.view = VIEW_TIMELINE;
    app->screen.zoom = app->screen.zoom == ZOOM_FIT || !app_find_ends(app) ? 1 : ZOOM_FIT;
}

static void open_pane(App *app, int pane, double now) {
    if (app->screen.program && (pane == VIEW_PROGRAM || pane == PANEL_LESSONS)) {
        app_show_launches(app);
        return;
    }
    if (pane < VIEW_COUNT) {
        app->screen.view = (View)pane;
        return;
    }
    app->screen.panel = (Panel)pane;
    app->screen.cursor = 0;
    app->knobs_turned = false;
    if (PANES[pane]->on_open)
        app_perform(app, PANES[pane]->on_open(&app->screen), now);
}

static void open_lesson(App *app, int position) {
    Error error;
    if (!app_open(app, position, NULL, &error)) {
        app_complain(app, &error);
        return;
    }
    app->screen.panel = PANEL_NONE;
    app_begin_lecture(app);
}

static void edit_knob(App *app) {
    app->screen.prompt = PROMPT_SETTING;
    app->screen.typed = phrase("%s=", knob_at(app->screen.run, app->screen.cursor).key.text);
}

static void set_breakpoint(App *app, BreakKind kind) {
    app->screen.panel = PANEL_NONE;
    if (kind == BREAK_LINE) {
        app->screen.prompt = PROMPT_LINE;
    } else {
        app->breakpoint = (Breakpoint){.kind = kind, .warp = ANY_WARP, .time = 1};
        app_run_to_breakpoint(app, false);
    }
}

static void repeat_breakpoint(App *app, double now) {
    if (app->breakpoint.kind == BREAK_NONE)
        open_pane(app, PANEL_BREAKPOINTS, now);
    else
        app_run_to_breakpoint(app, false);
}

static void next_theme(App *app) {
    const BundledFile *first = NULL, *next = NULL;
    bool passed = false;
    for (const BundledFile *file = bundled_files; file->path && !next; file++) {
        if (bundled_kind(file) != BUNDLED_THEME)
            continue;
        if (passed)
            next = file;
        if (!first)
            first = file;
        passed = strcmp(bundled_name(file).text, app->theme.name.text) == 0;
    }
    Error error;
    if (first && theme_load(&app->theme, bundled_name(next ? next : first).text, &error))
        app_notify(app, "Theme %s: %s.", app->theme.name.text, app->theme.about.text);
    if (app->monochrome)
        theme_remove_color(&app->theme);
}

static void reload(App *app) {
    Error error;
    if (!app_reload(app, &error))
        app_complain(app, &error);
    else if (app->screen.program)
        app_tell_rerun(app);
    else
        app_notify(app, "Reloaded.");
}

static void choose_item(App *app, int item) {
    if (screen_shows_program(&app->screen))
        app_choose_row(app, item);
    else
        app->screen.advice = item;
    app->screen.scroll = 0;
}

/* Time that moves is to be watched, so a view that does not show it gives way to the first. */
static void leave_timeless_view(App *app) {
    if (PANES[app->screen.view]->is_timeless)
        app->screen.view = VIEW_SM;
}

static void perform(App *app, UiCommand command, double now) {
    int value = command.value;
    switch (command.kind) {
    case CMD_NONE: break;
    case CMD_PLAY:
        leave_timeless_view(app);
        app_toggle_playing(app, now);
        break;
    case CMD_BACK_TO_CAUSE: app_go_to_cause(app); break;
    case CMD_FIT: fit(app); break;
    case CMD_EDIT_KNOB: edit_knob(app); break;
    case CMD_START_KNOBS: app_start_knobs(app); break;
    case CMD_UNDO_KNOBS: app_undo_knobs(app); break;
    case CMD_COMPARE: app_toggle_comparing(app); break;
    case CMD_RELOAD: reload(app); break;
    case CMD_SWITCH_BUILD: app_switch_build(app); break;
    case CMD_ASK_CYCLE: app->screen.prompt = PROMPT_CYCLE; break;
    case CMD_ASK_SETTING: app->screen.prompt = PROMPT_SETTING; break;
    case CMD_REPEAT_BREAKPOINT: repeat_breakpoint(app, now); break;
    case CMD_NEXT_THEME: next_theme(app); break;
    case CMD_OPEN_LINES: open_lines(app); break;
    case CMD_ASK_COLUMNS: ask_of_data(app, PROMPT_COLUMNS); break;
    case CMD_ASK_ELEMENT: ask_of_data(app, PROMPT_ELEMENT); break;
    case CMD_ASK_BLOCK: app->screen.prompt = PROMPT_BLOCK; break;
    case CMD_ASK_THREAD: app->screen.prompt = PROMPT_THREAD; break;
    case CMD_GO_TO_WRITE: app_go_to_write(app); break;
    case CMD_NEXT_WRONG: app_go_to_wrong_element(app); break;
    case CMD_GO_BACK: app_go_back(app); break;
    case CMD_SHOW_ADVICE: app_go_to_advice(app); break;
    case CMD_OPEN_ROW: app_open_row(app); break;
    case CMD_MARK_LAUNCH: app_mark_launch(app); break;
    case CMD_QUIT: app->quit = true; break;

    case CMD_CHANGE_SPEED:
        app->screen.speed = CLAMP(app->screen.speed + value, 0, SPEED_COUNT - 1);
        break;
    case CMD_STEP_CYCLE:
        leave_timeless_view(app);
        app_go_to(app, app->screen.cycle + value * screen_scale(&app->screen));
        break;
    case CMD_JUMP: jump(app, value); break;
    case CMD_STEP_LINE: app_step_line(app, value); break;
    case CMD_FIND_CHANGE: app_go_to_state_change(app, value); break;
    case CMD_SKIP_IDLE: app_go_to_issue(app, value); break;
    case CMD_NEXT_HAZARD: app_go_to_hazard(app, value); break;
    case CMD_STEP_LECTURE: step_lecture(app, value, now); break;
    case CMD_SCROLL:
    case CMD_SELECT_WARP: app->screen.warp += value; break;
    case CMD_SELECT_SM: app->screen.sm += value; break;
    case CMD_SCROLL_CODE: scroll_code(app, value); break;
    case CMD_SCROLL_LANES: select_lane(app, value); break;
    case CMD_NEXT_VIEW:
        app->screen.view = (View)((app->screen.view + value + TAB_COUNT) % TAB_COUNT);
        break;
    case CMD_ZOOM: zoom(app, value); break;
    case CMD_NEXT_VARIANT: app_switch_variant(app, value); break;
    case CMD_NEXT_ARRAY: next_array(app, value); break;
    case CMD_NEXT_ELEMENT: move_in_data(app, 0, value); break;
    case CMD_NEXT_DATA_ROW: move_in_data(app, value, 0); break;
    case CMD_NEXT_ACCESS_LINE: next_access_line(app, value); break;

    case CMD_OPEN_PANE: open_pane(app, value, now); break;
    case CMD_MOVE_CURSOR: app->screen.cursor = value; break;
    case CMD_CHOOSE_ITEM: choose_item(app, value); break;
    case CMD_CHOOSE_LAUNCH: app_choose_launch(app, value); break;
    case CMD_ZOOM_PROGRAM: app->screen.choice.zoom = value; break;
    case CMD_OPEN_LESSON: open_lesson(app, value); break;
    case CMD_TURN_KNOB: app_turn_knob(app, app->screen.cursor, (KnobTurn)value); break;
    case CMD_SET_BREAKPOINT: set_breakpoint(app, (BreakKind)value); break;
    }
}

/* Whether the command leads so far that the user may want the way back. */
static bool is_jump(CommandKind kind) {
    return kind == CMD_GO_TO_WRITE || kind == CMD_BACK_TO_CAUSE || kind == CMD_NEXT_HAZARD ||
           kind == CMD_SHOW_ADVICE || kind == CMD_REPEAT_BREAKPOINT || kind == CMD_SET_BREAKPOINT;
}

void app_perform(App *app, UiCommand command, double now) {
    TrailMark from = is_jump(command.kind) ? trail_mark(app) : (TrailMark){0};
    perform(app, command, now);
    if (is_jump(command.kind))
        trail_push(app, &from);
}
