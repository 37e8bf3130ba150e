#include "ui/app/app.h"

#include "host/allocation.h"
#include "host/source.h"
#include "ui/screen/panes.h"
#include "ui/widgets/widgets.h"

#include <signal.h>
#include <stdarg.h>
#include <unistd.h>

/* A run this short is taken to its end when it opens, so that its totals can be shown at once. */
enum { QUICK_INSTRUCTIONS = 100000 };
/* So much is checked for hazards then, which takes under a second. A key checks the rest. */
enum { CHECKED_INSTRUCTIONS = 1500000 };

const double SPEEDS[SPEED_COUNT] = {1, 2, 4, 8, 16, 32, 64, 256, 1024, 8192, 65536, FULL_SPEED};

void app_start(App *app, const char *const *names, int count, Assignments given) {
    *app = (App){.arena = allocation_arena(),
                 .given = given,
                 .previous = {.variant = NO_VARIANT},
                 .step = -1,
                 .zoom = 1,
                 .data = {.element = -1},
                 .breakpoint = BREAK_NONE,
                 .panel = PANEL_NONE,
                 .playback = {.speed = FIRST_SPEED},
                 .width = 80,
                 .height = 24};
    bool is_course = count == 0;
    for (const BundledFile *file = bundled_files; file->path && count <= 1; file++) {
        if (bundled_kind(file) != BUNDLED_LESSON)
            continue;
        if (count == 1 && span_is(span_literal(names[0]), bundled_name(file).text) &&
            access(names[0], F_OK) != 0) {
            app->position = app->playlist.count;
            is_course = true;
        }
        *APPEND(&app->arena, app->playlist) =
            span_string(&app->arena, span_literal(bundled_name(file).text));
    }
    if (is_course)
        return;
    app->playlist.count = 0;
    for (int i = 0; i < count; i++)
        *APPEND(&app->arena, app->playlist) = names[i];
}

void app_stop_comparing(App *app) {
    replay_free(app->other);
    app->other = NULL;
}

static void close_document(App *app) {
    app_stop_comparing(app);
    replay_free(app->run);
    document_free(app->document);
    run_config_free(&app->previous);
    app->previous_total = (Phrase){""};
}

void app_free(App *app) {
    close_document(app);
    program_free(app->program);
    arena_free(&app->arena);
}

static Replay *open_run(const Document *document, int variant, Assignments assignments,
                        Error *error) {
    Replay *run = variant == NO_VARIANT ? NULL : replay_open(document, variant, assignments, error);
    if (run && !replay_check_hazards(run, CHECKED_INSTRUCTIONS, error)) {
        replay_free(run);
        return NULL;
    }
    if (run) {
        replay_seek(run, 0, (ProgressHook){0});
        replay_look_ahead(run, QUICK_INSTRUCTIONS);
    }
    return run;
}

/* Takes over the document, and keeps it only if the run opens. */
static bool replace_document(App *app, Document *document, const char *variant,
                             Assignments assignments, Error *error) {
    Replay *run = document ? open_run(document, document_variant(document, variant, error),
                                      assignments, error)
                           : NULL;
    if (!run) {
        document_free(document);
        return false;
    }
    close_document(app);
    app->document = document;
    app->run = run;
    return true;
}

bool app_open(App *app, int position, const char *variant, Error *error) {
    if (!replace_document(app, document_open(app->playlist.items[position], error), variant,
                          app->given, error))
        return false;
    app->position = position;
    app->cycle = app->sm = app->warp = app->scroll = app->first_lane = 0;
    app->view = VIEW_SM;
    app->finding = -1;
    app->data = (DataChoice){.element = -1};
    app->zoom = 1;
    app->step = -1;
    app->playback.playing = app->playback.animating = false;
    return true;
}

static void list_launches(App *app, Program *program) {
    app->program = program;
    app->playlist.count = 0;
    EACH (const LaunchRecord, launch, program->launches)
        *APPEND(&app->arena, app->playlist) = launch->scenario;
}

bool app_show_program(App *app, Program *program, int position, Error *error) {
    if (!program)
        return false;
    position = MIN(position, program->launches.count - 1);
    Assignments knobs = app->run ? run_config_assignments(&app->run->config) : app->given;
    if (!replace_document(app, document_open(program->launches.items[position].scenario, error),
                          NULL, knobs, error)) {
        program_free(program);
        return false;
    }
    program_free(app->program);
    list_launches(app, program);
    app->position = position;
    return true;
}

static bool rerun_program(App *app, Error *error) {
    Execution request = app->program->execution;
    request.has_terminal = false;
    request.progress = app->progress;
    return app_show_program(app, program_run(&request, error), app->position, error);
}

bool app_reload(App *app, Error *error) {
    if (app->program)
        return rerun_program(app, error);
    Phrase other_name = phrase("%s", app->other ? app->other->scenario->variant->name : "");
    RunConfig other = app->other ? run_config_copy(0, run_config_assignments(&app->other->config))
                                 : (RunConfig){0};
    Document *document = document_open(app->playlist.items[app->position], error);
    const char *variant = app->run->scenario->variant->name;
    if (document && document_variant(document, variant, error) == NO_VARIANT)
        variant = NULL;
    bool reloaded =
        replace_document(app, document, variant, run_config_assignments(&app->run->config), error);
    Error ignored; /* the comparison just ends if its variant is gone */
    if (reloaded && *other_name.text)
        app_compare(app, document_variant(document, other_name.text, &ignored),
                    run_config_assignments(&other), &ignored);
    app->step = MIN(app->step, app->document->steps.count - 1);
    run_config_free(&other);
    return reloaded;
}

bool app_change(App *app, int variant, Assignments assignments, Error *error) {
    Replay *run = open_run(app->document, variant, assignments, error);
    if (!run)
        return false;
    replay_free(app->run);
    app->run = run;
    return true;
}

bool app_compare(App *app, int variant, Assignments assignments, Error *error) {
    Replay *run = open_run(app->document, variant, assignments, error);
    if (!run)
        return false;
    app_stop_comparing(app);
    app->other = run;
    app_find_ends(app);
    return true;
}

void app_notify(App *app, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(app->notice.text, sizeof app->notice.text, format, arguments);
    va_end(arguments);
    app->notice_is_error = false;
}

void app_complain(App *app, const Error *error) {
    app->notice = error->line ? error_summary(error) : phrase("%s", error->message);
    app->notice_is_error = true;
}

bool app_find_ends(App *app) {
    return (app->run->has_end || replay_seek(app->run, NEVER, app->progress)) &&
           (!app->other || app->other->has_end || replay_seek(app->other, NEVER, app->progress));
}

Cycle app_last_cycle(const App *app) {
    if (!app->run->has_end || (app->other && !app->other->has_end))
        return NEVER;
    return MAX(app->run->end, app->other ? app->other->end : 0);
}

int64_t app_scale(const App *app) {
    TimelineUse use = PANES[app->view].timeline;
    if (use == TIMELINE_NONE || (use == TIMELINE_FIXED && !app->other))
        return 1;
    if (app->zoom != ZOOM_FIT)
        return app->zoom;
    Cycle last = app_last_cycle(app);
    return divide_up((last == NEVER || app_hides_totals(app) ? app->cycle : last) + 1,
                     MAX(1, timeline_rows_cell_count(app->width, app->run, app->other)));
}

DataSelection app_data(const App *app) {
    return data_selection_of(app->run, app->sm, app->warp, &app->data, app->width);
}

void app_select_element(App *app, int64_t element) {
    const DataArray *array = app_data(app).array;
    app->data.array = phrase("%s", array ? array->name : "");
    app->data.element = element;
}

bool app_choose_array(App *app, Span name, Error *error) {
    int index = data_array_named(&app->run->arrays, name, error);
    if (index >= 0)
        app->data = (DataChoice){phrase("%s", app->run->arrays.items[index].name), 0, -1};
    return index >= 0;
}

bool app_hides_totals(const App *app) {
    return app->step >= 0 && app->document->steps.items[app->step].asks;
}

static bool settle_run(App *app, Replay *run, ProgressHook progress) {
    int sm = (int)MIN(app->sm, run->launch->gpu->sms - 1);
    int slot = CLAMP(app->warp, 0, replay_warp_rows(run, sm) - 1);
    if (PANES[app->view].timeline != TIMELINE_NONE)
        return replay_seek_with_timeline(run, app->cycle, sm, app_scale(app), app->width,
                                         timeline_rows_fold_idle(app->other, app_scale(app)),
                                         progress);
    if (app->view == VIEW_LANES)
        return replay_seek_with_trace(run, app->cycle, sm, slot, progress);
    if (!replay_seek(run, app->cycle, progress))
        return false;
    DataSelection data = data_selection_of(run, sm, slot, &app->data, app->width);
    return app->view != VIEW_DATA || !data.array ||
           replay_find_writer(run, sm, slot, data.array, data.element, progress);
}

/* Stays where a stopped run has got to, at a zoom that needs little further work. */
static void stay_at(App *app, Replay *run) {
    app->playback.playing = app->playback.animating = false;
    app->cycle = MAX(0, sim_cycle(run->sim));
    if (run == app->other)
        app->cycle = MIN(app->cycle, sim_cycle(app->run->sim));
    app->zoom = 1;
    app->view = app->view == VIEW_DATA || app->view == VIEW_LANES ? VIEW_SM : app->view;
    app_notify(app, "Stopped at cycle %s.", phrase_number(app->cycle).text);
}

void app_sync_runs(App *app) {
    if (!app->run)
        return;
    app->sm = (int)CLAMP(app->sm, 0, app->run->launch->gpu->sms - 1);
    ProgressHook progress = app->progress;
    for (bool settled = false; !settled;) {
        Cycle last = app_last_cycle(app);
        app->cycle = CLAMP(app->cycle, 0, MIN(last, NEVER - 2));
        Replay *stopped = !settle_run(app, app->run, progress)                   ? app->run
                          : app->other && !settle_run(app, app->other, progress) ? app->other
                                                                                 : NULL;
        if (stopped)
            stay_at(app, stopped);
        settled = !stopped && app->cycle <= app_last_cycle(app);
    }
    int rows = replay_warp_rows(app->run, app->sm),
        other_rows = app->other ? replay_warp_rows(app->other, 0) : 0;
    app->warp = CLAMP(app->warp, 0, MAX(rows, other_rows) - 1);
}
