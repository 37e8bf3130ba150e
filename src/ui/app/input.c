#include "ui/app/input.h"

#include "ui/app/command_handlers.h"
#include "ui/app/display.h"
#include "ui/app/playback.h"
#include "ui/app/prompt.h"
#include "ui/screen/bindings.h"
#include "ui/screen/panes.h"

/* Returns whether the view or the panel had a use for the key. */
static bool offer_key(App *app, const Pane *pane, KeyPress press, double now) {
    if (!pane->handle)
        return false;
    ScreenState state = app_screen_state(app);
    UiCommand command = pane->handle(&state, press);
    app_perform(app, command, now);
    return command.kind != CMD_NONE;
}

/* A key that the panel has no use for closes it, and then does what it always does. */
static bool press_in_panel(App *app, KeyPress press, double now) {
    const Pane *panel = &PANES[app->panel];
    if (offer_key(app, panel, press, now))
        return true;
    app->knobs_turned = false;
    if (!app->run) {
        /* Until a lesson is chosen, there is nothing behind the list of them. */
        app->quit |= press.usual.kind == CMD_QUIT;
        return true;
    }
    app->panel = PANEL_NONE;
    return press.key == panel->key;
}

static void dispatch_key(App *app, int key, double now) {
    KeyPress press = {key, bindings_command(key)};
    if (app->prompt) {
        app_press_in_prompt(app, key);
        return;
    }
    if (app->panel != PANEL_NONE && press_in_panel(app, press, now))
        return;
    if (app->run && !offer_key(app, &PANES[app->view], press, now))
        app_perform(app, press.usual, now);
}

void app_press_key(App *app, int key, double now) {
    app->notice = (Phrase){""};
    if (key)
        dispatch_key(app, key, now);
    app_sync_runs(app);
    app_follow_lecture(app);
}

void app_click(App *app, const Canvas *canvas, int x, int y) {
    app->notice = (Phrase){""};
    EACH (const ClickTarget, target, canvas->targets) {
        Rect rect = target->rect;
        bool inside =
            x >= rect.x && x < rect.x + rect.width && y >= rect.y && y < rect.y + rect.height;
        if (!inside || app->prompt || (target->kind == CLICK_ROW) != (app->panel != PANEL_NONE))
            continue;
        switch (target->kind) {
        case CLICK_WARP: app->warp = (int)target->value; break;
        case CLICK_SM: app->sm = (int)target->value; break;
        case CLICK_ELEMENT: app_select_element(app, target->value); break;
        case CLICK_VIEW: app->view = (View)target->value; break;
        case CLICK_CYCLE:
            app_go_to(app, target->value + (x - rect.x) / target->cell_width * target->step);
            break;
        case CLICK_ROW:
            if (app->cursor == target->value)
                dispatch_key(app, PRESS_ENTER, 0);
            else
                app->cursor = (int)target->value;
        }
    }
    app_sync_runs(app);
}
