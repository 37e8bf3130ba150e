#include "ui/terminal/event_loop.h"

#include "host/clock.h"
#include "ui/app/display.h"
#include "ui/app/input.h"
#include "ui/app/long_work.h"
#include "ui/app/playback.h"
#include "ui/screen/bindings.h"
#include "ui/screen/screen.h"
#include "ui/terminal/terminal.h"

typedef struct {
    App *app;
    LongWork work;
    bool is_stepping; /* the current work is for a press of Left or Right */
    bool is_choosing; /* the current work is for a press of < or > */
    int steps;        /* presses of Right, less presses of Left, during that work */
} EventLoop;

/* Returns -1 for a key that steps a cycle back, 1 for a key that steps forward, and otherwise 0. */
static int step_of(const App *app, TerminalEvent event) {
    UiCommand command = bindings_command(event.kind == EVENT_KEY ? event.key : 0);
    return command.kind == CMD_STEP_CYCLE && !app->screen.prompt && app->screen.panel == PANEL_NONE
               ? command.value
               : 0;
}

static bool chooses_line(TerminalEvent event) {
    return event.kind == EVENT_KEY && bindings_command(event.key).kind == CMD_SCROLL_LANES;
}

/* The progress hook of long work. After a moment it shows a progress bar. Any key stops the work,
 * except that presses of Left and Right add up while a step is under way, and that further
 * presses of < and > are dropped while a line is looked for. */
static bool keep_going(void *context, double share, Cycle cycle) {
    EventLoop *loop = context;
    if (!long_work_is_due(&loop->work))
        return true;
    terminal_show_progress(long_work_text(share, cycle).text);
    TerminalEvent event = terminal_wait(0);
    for (; loop->is_stepping && step_of(loop->app, event); event = terminal_wait(0))
        loop->steps += step_of(loop->app, event);
    while (loop->is_choosing && chooses_line(event))
        event = terminal_wait(0);
    loop->app->quit |= event.kind == EVENT_GONE || event.key == 'q';
    if (loop->app->quit)
        loop->work.shown = 0;
    return !loop->app->quit && event.kind != EVENT_KEY;
}

static void handle(EventLoop *loop, const Canvas *shown, TerminalEvent event) {
    App *app = loop->app;
    loop->work.started = clock_seconds();
    app->quit |= event.kind == EVENT_GONE;
    loop->is_stepping = step_of(app, event) != 0;
    loop->is_choosing = chooses_line(event);
    if (event.kind == EVENT_KEY)
        app_press_key(app, event.key, loop->work.started);
    while (loop->steps && !app->quit) {
        app_go_to(app, app->screen.cycle + loop->steps * screen_scale(&app->screen));
        loop->steps = 0;
        app_sync_runs(app);
    }
    loop->is_stepping = loop->is_choosing = false;
    if (event.kind == EVENT_CLICK)
        app_click(app, shown, event.x, event.y);
}

bool event_loop_run(App *app, bool (*prepare)(App *app, void *context), void *context) {
    EventLoop loop = {.app = app, .work.started = clock_seconds()};
    app->progress = (ProgressHook){keep_going, &loop};
    terminal_size(&app->screen.width, &app->screen.height);
    bool prepared = prepare(app, context);
    while (prepared && !app->quit) {
        loop.work.started = clock_seconds();
        terminal_size(&app->screen.width, &app->screen.height);
        double wait = app_prepare_frame(app, loop.work.started);
        Canvas canvas = app_draw(app);
        terminal_show(&canvas);
        if (!app->quit)
            handle(&loop, &canvas, terminal_wait(wait));
        canvas_free(&canvas);
    }
    app->progress = (ProgressHook){0};
    return prepared;
}
