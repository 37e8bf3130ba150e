/* The commands `warploom SCENARIO`, which shows the visualizer on a terminal, and `warploom frame`,
 * which prints one screen of the visualizer. */
#include "cli/watch.h"

#include "cli/app_setup.h"
#include "ui/app/display.h"
#include "ui/canvas/export.h"
#include "ui/terminal/event_loop.h"
#include "ui/terminal/terminal.h"

typedef struct {
    const Options *options;
    Error *error;
} WatchJob;

static bool prepare(App *app, void *context) {
    const WatchJob *job = context;
    return app_setup_seek(app, job->options, job->error);
}

ExitStatus command_watch(const Options *options, Error *error) {
    App app;
    bool succeeded = app_setup_open(&app, options, error);
    const char *problem = succeeded ? terminal_open() : NULL;
    if (problem) {
        error_set(error, (Span){0},
                  "%s; without one, use 'warploom run SCENARIO' or 'warploom frame SCENARIO'",
                  problem);
        succeeded = false;
    } else if (succeeded) {
        app.monochrome |= !terminal_has_color();
        succeeded = event_loop_run(&app, prepare, &(WatchJob){options, error});
        terminal_close();
    }
    app_free(&app);
    terminal_obey_signal();
    return succeeded ? STATUS_OK : STATUS_BAD_INPUT;
}

ExitStatus command_frame(const Options *options, Error *error) {
    App app;
    bool succeeded = app_setup_open(&app, options, error) && app_setup_seek(&app, options, error);
    ExitStatus status = !succeeded                  ? STATUS_BAD_INPUT
                        : app.has_missed_breakpoint ? STATUS_FAILED
                                                    : STATUS_OK;
    if (status == STATUS_FAILED) {
        text_print(stderr, phrase("warploom: %s", app.screen.notice.text).text);
        fputc('\n', stderr);
    } else if (status == STATUS_OK) {
        app.is_plain = !option(options, OPTION_SVG) && !option(options, OPTION_COLOR);
        Canvas canvas = app_draw(&app);
        if (option(options, OPTION_SVG))
            export_svg(stdout, &canvas);
        else
            export_text(stdout, &canvas, option(options, OPTION_COLOR));
        canvas_free(&canvas);
    }
    app_free(&app);
    return status;
}
