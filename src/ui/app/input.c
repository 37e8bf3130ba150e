#include "ui/app/input.h"

#include "ui/app/command_handlers.h"
#include "ui/app/display.h"
#include "ui/app/launches.h"
#include "ui/app/lecture.h"
#include "ui/app/playback.h"
#include "ui/app/prompt.h"
#include "ui/screen/bindings.h"
#include "ui/screen/panes.h"

/* Returns whether the key is used up. A key that the panel has no use for closes the panel, and
 * then has its usual effect. */
static bool press_in_panel(App *app, int key, double now) {
    const Pane *panel = PANES[app->screen.panel];
    UiCommand command = panel->handle(&app->screen, key);
    app_perform(app, command, now);
    if (command.kind != CMD_NONE)
        return true;
    app->knobs_turned = false;
    if (!app->screen.run && !app->screen.program) {
        /* Until a lesson is chosen there is no view behind the menu, so the menu stays open. */
        app->quit |= bindings_command(key).kind == CMD_QUIT;
        return true;
    }
    app->screen.panel = PANEL_NONE;
    return key == panel->key;
}

/* A view may give the keys that scroll a command of its own. */
static UiCommand command_in_view(const Pane *view, int key) {
    UiCommand usual = bindings_command(key);
    CommandKind own = usual.kind == CMD_SCROLL         ? view->scroll
                      : usual.kind == CMD_SCROLL_LANES ? view->scroll_lanes
                                                       : CMD_NONE;
    return own == CMD_NONE ? usual : (UiCommand){own, usual.value};
}

/* On the screen of a program, any other command is for the chosen launch, and opens it first. */
static bool needs_launch(UiCommand command) {
    switch (command.kind) {
    case CMD_NONE:
    case CMD_COMPARE:
    case CMD_MARK_LAUNCH:
    case CMD_RELOAD:
    case CMD_SWITCH_BUILD:
    case CMD_NEXT_THEME:
    case CMD_QUIT: return false;
    case CMD_OPEN_PANE:
        return command.value != VIEW_PROGRAM && command.value != PANEL_LESSONS &&
               command.value != PANEL_HELP;
    default: return true;
    }
}

static void press_in_view(App *app, int key, double now) {
    const Pane *view = PANES[app->screen.view];
    UiCommand command =
        view->handle ? view->handle(&app->screen, key) : (UiCommand){.kind = CMD_NONE};
    if (command.kind == CMD_NONE) {
        command = command_in_view(view, key);
        if (screen_shows_program(&app->screen) && needs_launch(command) &&
            !(command.kind == CMD_ASK_ELEMENT ? app_open_results : app_open_launch)(app))
            return;
    }
    app_perform(app, command, now);
}

static void dispatch_key(App *app, int key, double now) {
    if (app->screen.prompt)
        app_press_in_prompt(app, key);
    else if (app->screen.panel == PANEL_NONE || !press_in_panel(app, key, now))
        press_in_view(app, key, now);
}

/* A click on the chosen item does what Enter does. */
static void click_item(App *app, int item) {
    int chosen = screen_shows_program(&app->screen) ? app->screen.choice.row : app->screen.advice;
    if (item == chosen)
        dispatch_key(app, PRESS_ENTER, 0);
    else
        app_perform(app, (UiCommand){CMD_CHOOSE_ITEM, item}, 0);
}

/* So does a click on the chosen element. */
static void click_element(App *app, int64_t element) {
    if (element == app->screen.data.element)
        dispatch_key(app, PRESS_ENTER, 0);
    else
        app_select_element(app, element);
}

void app_press_key(App *app, int key, double now) {
    app->screen.notice = (Phrase){""};
    if (key)
        dispatch_key(app, key, now);
    app_sync_runs(app);
    app_follow_lecture(app);
}

void app_click(App *app, const Canvas *canvas, int x, int y) {
    app->screen.notice = (Phrase){""};
    EACH (const ClickTarget, target, canvas->targets) {
        Rect rect = target->rect;
        bool inside =
            x >= rect.x && x < rect.x + rect.width && y >= rect.y && y < rect.y + rect.height;
        if (!inside || app->screen.prompt ||
            (target->kind == CLICK_ROW) != (app->screen.panel != PANEL_NONE))
            continue;
        switch (target->kind) {
        case CLICK_WARP: app->screen.warp = (int)target->value; break;
        case CLICK_LANE:
            app->screen.lane = (int)target->value;
            app->screen.follows_thread = true;
            break;
        case CLICK_SM: app->screen.sm = (int)target->value; break;
        case CLICK_ELEMENT: click_element(app, target->value); break;
        case CLICK_LINE: app->screen.line = (int)target->value; break;
        case CLICK_VIEW: app->screen.view = (View)target->value; break;
        case CLICK_CYCLE: app_go_to(app, target->value); break;
        case CLICK_ITEM: click_item(app, (int)target->value); break;
        case CLICK_LAUNCH:
            app_choose_launch(app, program_find_launch(app->screen.program, target->value));
            break;
        case CLICK_ROW:
            if (app->screen.cursor == target->value)
                dispatch_key(app, PRESS_ENTER, 0);
            else
                app->screen.cursor = (int)target->value;
        }
    }
    app_sync_runs(app);
}
