#include "cli/app_setup.h"

#include "host/source.h"
#include "simt/thread_names.h"
#include "timing/inspect.h"
#include "toolkit/nvcc.h"
#include "ui/app/break_search.h"
#include "ui/app/command_handlers.h"
#include "ui/app/display.h"
#include "ui/app/element_search.h"
#include "ui/app/lecture.h"
#include "ui/app/playback.h"
#include "ui/app/thread_search.h"

#include <stdlib.h>

enum { LARGEST_SIDE = 1000 };

bool app_setup_names_moment(const Options *options) {
    static const Option of_moment[] = {
        OPTION_CYCLE, OPTION_STEP,   OPTION_COMPARE, OPTION_ZOOM,       OPTION_WARP,
        OPTION_SM,    OPTION_ARRAY,  OPTION_COLUMNS, OPTION_LINE,       OPTION_INSTRUCTIONS,
        OPTION_BLOCK, OPTION_THREAD, OPTION_ELEMENT, OPTION_LAST_WRITE, OPTION_BREAK};
    for (size_t i = 0; i < COUNT(of_moment); i++)
        if (option(options, of_moment[i]))
            return true;
    return false;
}

/* Neither a program's screen nor a profile shows a moment, and neither moves. */
static bool needs_moment(const Options *options) {
    return app_setup_names_moment(options) || options->command == COMMAND_record;
}

/* Runs a CUDA program and shows it. The operands after the .cu file are the program's
 * arguments. The saved launches already hold the GPU's settings, so the command line's assignments
 * are not applied a second time. */
static bool open_program(App *app, const Options *options, Error *error) {
    const char **command = NEW(&app->arena, const char *, options->operands.count + 1);
    memcpy((void *)command, (const void *)options->operands.items,
           options->operands.count * sizeof *command);
    Execution request = {.command = command,
                         .assignments = app->assignments,
                         .has_terminal = options->command == COMMAND_watch};
    app->assignments = (Assignments){0};
    if (!app_show_program(app, program_run(&request, error), error))
        return false;
    const char *view = option(options, OPTION_VIEW);
    if (view ? span_is(span_literal(view), VIEW_NAMES[VIEW_PROGRAM]) &&
                   options->command != COMMAND_record
             : !needs_moment(options))
        return true;
    if (app->screen.playlist.count)
        return app_open(app, 0, NULL, error);
    error_set(error, (Span){0}, "%s launched no kernel that can be shown", command[0]);
    return false;
}

static bool read_size(App *app, const char *text, Error *error) {
    char *end = NULL;
    long width = strtol(text, &end, 10),
         height = *end == 'x' || *end == 'X' ? strtol(end + 1, &end, 10) : 0;
    app->screen.width = (int)CLAMP(width, 1, LARGEST_SIDE);
    app->screen.height = (int)CLAMP(height, 1, LARGEST_SIDE);
    if (!*end && app->screen.width == width && app->screen.height == height)
        return true;
    error_set(error, (Span){0},
              "--size takes columns and rows from 1 to the limit of %d, as in 80x24, not '%s'",
              LARGEST_SIDE, text);
    return false;
}

bool app_setup_open(App *app, const Options *options, Error *error) {
    const char *theme = option(options, OPTION_THEME), *no_color = getenv("NO_COLOR");
    app_start(app, options->operands.items, options->operands.count, option_assignments(options));
    bool is_for_file = option(options, OPTION_SVG) || options->command == COMMAND_record;
    app->unicode = options->unicode || (is_for_file && !option(options, OPTION_ASCII));
    app->monochrome = no_color && *no_color && options->command == COMMAND_watch;
    if (option(options, OPTION_SIZE) && !read_size(app, option(options, OPTION_SIZE), error))
        return false;
    if (!theme_load(&app->theme, theme ? theme : "default", error))
        return false;
    if (options->operands.count == 0) {
        app->screen.panel = PANEL_LESSONS;
        return true;
    }
    if (nvcc_is_source(options->operands.items[0]))
        return open_program(app, options, error);
    /* Open the later scenarios once now, so that a misspelt name does not turn up in the middle of
     * the lecture. */
    for (int i = 1; i < options->operands.count; i++) {
        Document *document = document_open(options->operands.items[i], error);
        if (!document)
            return false;
        document_free(document);
    }
    return app_open(app, app->screen.position, option(options, OPTION_VARIANT), error);
}

static bool is_word(const Options *options, Option which, const char *word) {
    return option(options, which) && span_is(span_literal(option(options, which)), word);
}

static void check(ErrorContext *errors, bool succeeded) {
    if (!succeeded)
        error_propagate(errors);
}

static int64_t number_or(ErrorContext *errors, const Options *options, Option which, int64_t low,
                         int64_t high, int64_t otherwise) {
    check(errors, option_number(options, which, low, high, &otherwise, errors->error));
    return otherwise;
}

typedef struct {
    App *app;
    const Options *options;
} SeekJob;

static void choose_runs(ErrorContext *errors, App *app, const Options *options) {
    const char *step = option(options, OPTION_STEP), *compare = option(options, OPTION_COMPARE),
               *variant = option(options, OPTION_VARIANT);
    if (step) {
        int index = document_step(app->screen.document, step, errors->error);
        check(errors, index >= 0 && app_show_step(app, index, errors->error));
        check(errors,
              !variant ||
                  app_change(app, document_variant(app->screen.document, variant, errors->error),
                             app->assignments, errors->error));
    } else if (!variant && !compare && !option(options, OPTION_CYCLE) &&
               !option(options, OPTION_VIEW) && !option(options, OPTION_BLOCK) &&
               !option(options, OPTION_THREAD) && !option(options, OPTION_ELEMENT) &&
               !option(options, OPTION_BREAK)) {
        app_begin_lecture(app);
    }
    if (is_word(options, OPTION_COMPARE, "none"))
        app_stop_comparing(app);
    else if (compare)
        check(errors,
              app_compare(app, document_variant(app->screen.document, compare, errors->error),
                          app->assignments, errors->error));
}

static void choose_thread(ErrorContext *errors, App *app, const Options *options) {
    const ScreenState *screen = &app->screen;
    const Launch *launch = screen->run->launch;
    const char *block_text = option(options, OPTION_BLOCK),
               *thread_text = option(options, OPTION_THREAD);
    int64_t block = MAX(screen_block(screen, screen->run), 0), thread = 0;
    check(errors,
          options_exclude(options, bit(OPTION_BLOCK) | bit(OPTION_SM), errors->error) &&
              options_exclude(options, bit(OPTION_BLOCK) | bit(OPTION_WARP), errors->error) &&
              options_exclude(options, bit(OPTION_THREAD) | bit(OPTION_WARP), errors->error));
    check(errors,
          !block_text || block_name_read(launch, span_literal(block_text), &block, errors->error));
    check(errors, !thread_text ||
                      thread_name_read(launch, span_literal(thread_text), &thread, errors->error));
    if (option(options, OPTION_CYCLE) && !app_select_thread(app, block, thread))
        error_raise(errors, (Span){0},
                    "block %s is not resident in cycle %s; leave out --cycle to go to its start",
                    block_name(launch, block).text, phrase_number(screen->cycle).text);
    app_go_to_thread(app, block, thread);
    app_sync_runs(app);
}

static void go_to_breakpoint(ErrorContext *errors, App *app, const Options *options) {
    static const Option rivals[] = {OPTION_CYCLE, OPTION_STEP,  OPTION_SM,
                                    OPTION_WARP,  OPTION_BLOCK, OPTION_THREAD};
    for (size_t i = 0; i < COUNT(rivals); i++)
        check(errors, options_exclude(options, bit(OPTION_BREAK) | bit(rivals[i]), errors->error));
    check(errors,
          app_set_breakpoint(
              app, span_from_option(errors->arena, "--break", option(options, OPTION_BREAK)),
              errors->error));
    BreakResult result = app_search_breakpoint(app, true, errors->error);
    check(errors, result != BREAK_REFUSED);
    app->has_missed_breakpoint = result == BREAK_MISSED;
}

static void choose_element(ErrorContext *errors, App *app, const Options *options) {
    const char *element = option(options, OPTION_ELEMENT);
    View view = app->screen.view;
    app->screen.view = VIEW_DATA;
    app_sync_runs(app);
    check(errors, !element || app_choose_element(app, span_literal(element), errors->error));
    if (option(options, OPTION_LAST_WRITE))
        app_perform(app, (UiCommand){.kind = CMD_GO_TO_WRITE}, 0);
    app->screen.view = option(options, OPTION_VIEW) ? view : app->screen.view;
    app_sync_runs(app);
}

static void seek(ErrorContext *errors, void *context) {
    const SeekJob *job = context;
    App *app = job->app;
    const Options *options = job->options;
    const char *view = option(options, OPTION_VIEW);
    if (needs_moment(options))
        app->screen.view = VIEW_SM;
    choose_runs(errors, app, options);
    if (option(options, OPTION_BREAK))
        go_to_breakpoint(errors, app, options);
    if (view)
        app->screen.view = (View)names_choose_word(errors, span_literal(view), "view", VIEW_NAMES);
    if (options->command == COMMAND_record && screen_shows_program(&app->screen))
        error_raise(errors, (Span){0},
                    "the screen of a program does not move, so use 'warploom frame' for it");
    app->screen.sm = (int)number_or(errors, options, OPTION_SM, 0,
                                    app->screen.run->launch->gpu->sms - 1, app->screen.sm);
    app->screen.warp = (int)number_or(errors, options, OPTION_WARP, 0,
                                      sim_warp_slots(app->screen.run->sim) - 1, app->screen.warp);
    if (option(options, OPTION_ARRAY))
        check(errors,
              app_choose_array(app, span_literal(option(options, OPTION_ARRAY)), errors->error));
    app->screen.data.columns =
        number_or(errors, options, OPTION_COLUMNS, 1, MAX_COLUMNS, app->screen.data.columns);
    app->screen.line = (int)number_or(errors, options, OPTION_LINE, 1, INT32_MAX, app->screen.line);
    app->screen.detail =
        option(options, OPTION_INSTRUCTIONS) ? DETAIL_UNDER_LINES : app->screen.detail;
    app->screen.zoom = is_word(options, OPTION_ZOOM, "fit")
                           ? ZOOM_FIT
                           : number_or(errors, options, OPTION_ZOOM, 1, MAX_ZOOM, app->screen.zoom);
    if (app->screen.zoom == ZOOM_FIT)
        app_find_ends(app);
    if (is_word(options, OPTION_CYCLE, "end"))
        app_go_to_end(app);
    else
        app->screen.cycle =
            number_or(errors, options, OPTION_CYCLE, 0, INT64_MAX, app->screen.cycle);
    app_sync_runs(app);
    if (option(options, OPTION_BLOCK) || option(options, OPTION_THREAD))
        choose_thread(errors, app, options);
    if (option(options, OPTION_ELEMENT) || option(options, OPTION_LAST_WRITE))
        choose_element(errors, app, options);
    if (option(options, OPTION_STEP))
        screen_mark_step(&app->screen);
    else
        app_follow_lecture(app);
}

bool app_setup_seek(App *app, const Options *options, Error *error) {
    if (app->monochrome)
        theme_remove_color(&app->theme);
    return !app->screen.run || error_try(&app->arena, error, seek, &(SeekJob){app, options});
}
