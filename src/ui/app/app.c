#include "ui/app/app.h"

#include "host/allocation.h"
#include "host/files.h"
#include "host/source.h"
#include "ui/state/program_rows.h"

#include <stdarg.h>

/* A run of at most this many instructions is run to its end when it opens, so that its totals can
 * be shown at once. */
enum { QUICK_INSTRUCTIONS = 100000 };
/* When a run opens, this many instructions are checked for hazards, which takes under a second. The
 * key that goes to a hazard checks the rest. A longer debug launch may have a focus. */
enum { CHECKED_INSTRUCTIONS = 1500000 };

void app_start(App *app, const char *const *names, int count, Assignments assignments) {
    *app = (App){.arena = allocation_arena(),
                 .assignments = assignments,
                 .previous = {.variant = NO_VARIANT},
                 .breakpoint = {.kind = BREAK_NONE, .warp = ANY_WARP, .time = 1},
                 .screen = {.width = 80,
                            .height = 24,
                            .step = -1,
                            .speed = FIRST_SPEED,
                            .zoom = 1,
                            .data = {.element = -1},
                            .panel = PANEL_NONE}};
    bool is_course = count == 0;
    for (const BundledFile *file = bundled_files; file->path && count <= 1; file++) {
        if (bundled_kind(file) != BUNDLED_LESSON)
            continue;
        if (count == 1 && span_is(span_literal(names[0]), bundled_name(file).text) &&
            !path_real(&app->arena, names[0])) {
            app->screen.position = app->screen.playlist.count;
            is_course = true;
        }
        *APPEND(&app->arena, app->screen.playlist) =
            span_string(&app->arena, span_literal(bundled_name(file).text));
    }
    if (is_course)
        return;
    app->screen.playlist.count = 0;
    for (int i = 0; i < count; i++)
        *APPEND(&app->arena, app->screen.playlist) = names[i];
}

void app_stop_comparing(App *app) {
    replay_free(app->screen.compared);
    document_free(app->compared_document);
    app->screen.compared = NULL;
    app->compared_document = NULL;
    app->screen.launch_labels[0] = (Phrase){""};
}

static void close_document(App *app) {
    app_stop_comparing(app);
    replay_free(app->screen.run);
    document_free(app->screen.document);
    app->screen.run = NULL;
    app->screen.document = NULL;
    run_config_free(&app->previous);
    app->screen.previous_total = (Phrase){""};
    app->screen.trail_length = 0;
}

void app_free(App *app) {
    close_document(app);
    program_free(app->screen.program);
    program_free(app->screen.earlier);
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
        run->may_focus = kernel_ptx(run->launch->kernel)->is_debug_build && !run->is_checked &&
                         !run->launch->is_cooperative && volume(run->launch->blocks) > 1;
        replay_seek(run, 0, (ProgressHook){0});
        replay_look_ahead(run, QUICK_INSTRUCTIONS);
    }
    return run;
}

/* Takes ownership of `document`, which may be null. The document replaces the open one if its run
 * opens, and is freed otherwise. */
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
    app->screen.document = document;
    app->screen.run = run;
    return true;
}

bool app_open(App *app, int position, const char *variant, Error *error) {
    /* The way back leads through the launches of a program, as long as they can be opened again. */
    bool keeps_trail =
        app->screen.program && app->screen.run && replay_is_as_written(app->screen.run);
    int trail_length = keeps_trail ? app->screen.trail_length : 0;
    if (!replace_document(app, document_open(app->screen.playlist.items[position], error), variant,
                          app->assignments, error))
        return false;
    app->screen.position = position;
    app->screen.cycle = app->screen.sm = app->screen.warp = app->screen.scroll = app->screen.lane =
        app->screen.line = 0;
    app->screen.advice = 0;
    app->screen.follows_thread = false;
    app->screen.trail_length = trail_length;
    /* A saved launch has its profile at once. */
    app->screen.view = app->screen.run->whole.is_saved ? VIEW_PROFILE : VIEW_SM;
    if (app->screen.program && app->screen.choice.launch != position)
        app_choose_launch(app, position);
    app->finding = -1;
    app->screen.data = (DataChoice){.element = -1};
    app->screen.zoom = 1;
    app->screen.step = -1;
    app->screen.playing = app->screen.animating = false;
    return true;
}

void app_choose_launch(App *app, int launch) {
    if (launch < 0)
        return;
    app->screen.choice.launch = launch;
    app->screen.choice.row = program_rows_of_launch(app->screen.program, launch);
}

/* The launch of the new program that takes the place of the chosen one, or -1 if it has none. */
static int successor_of_launch(const ScreenState *screen, const Program *program) {
    int chosen = screen->program ? screen->choice.launch : -1,
        found = chosen < 0 ? -1 : program_find_counterpart(program, screen->program, chosen);
    return found >= 0 ? found : MIN(MAX(chosen, 0), program->launches.count - 1);
}

bool app_show_program(App *app, Program *program, Error *error) {
    ScreenState *screen = &app->screen;
    if (!program)
        return false;
    int launch = successor_of_launch(screen, program);
    bool shows_launch = screen->run && screen->view != VIEW_PROGRAM && launch >= 0;
    if (!shows_launch) {
        close_document(app);
        screen->view = VIEW_PROGRAM;
    } else if (!replace_document(app,
                                 document_open(program->launches.items[launch].scenario, error),
                                 NULL, run_config_assignments(&screen->run->config), error)) {
        program_free(program);
        return false;
    }
    program_free(screen->earlier);
    screen->earlier = screen->program;
    screen->program = program;
    screen->playlist.count = 0;
    EACH (const LaunchRecord, record, program->launches)
        *APPEND(&app->arena, screen->playlist) = record->scenario;
    screen->position = MAX(launch, 0);
    screen->cycle = screen->view == VIEW_PROFILE ? 0 : screen->cycle;
    screen->choice = (ProgramChoice){.launch = -1, .marked = -1};
    app_choose_launch(app, launch);
    /* The screen starts at its first row, and goes back there if a rerun has brought more problems.
     */
    if (!shows_launch &&
        (!screen->earlier || program->problems.count > screen->earlier->problems.count)) {
        app_choose_launch(app, program_rows_launch(program, 0));
        screen->choice.row = 0;
    }
    return true;
}

static bool rerun_program(App *app, const char *nvcc_flags, Error *error) {
    Execution request = app->screen.program->execution;
    request.assignments.nvcc_flags = nvcc_flags;
    request.has_terminal = false;
    request.progress = app->progress;
    return app_show_program(app, program_run(&request, error), error);
}

bool app_keep_other_launches(App *app, Error *error) {
    Program *earlier = app->screen.earlier;
    app->screen.earlier = NULL;
    bool has_run = app_reload(app, error);
    program_free(app->screen.earlier);
    app->screen.earlier = earlier;
    return has_run;
}

const char *app_nvcc_flags(const App *app) {
    return app->screen.program ? app->screen.program->execution.assignments.nvcc_flags
                               : app->assignments.nvcc_flags;
}

bool app_reload(App *app, Error *error) {
    return app_rebuild(app, app_nvcc_flags(app), error);
}

bool app_rebuild(App *app, const char *nvcc_flags, Error *error) {
    if (app->screen.program)
        return rerun_program(app, nvcc_flags, error);
    Phrase other_name =
        phrase("%s", app->screen.compared ? app->screen.compared->scenario->variant->name : "");
    RunConfig other =
        app->screen.compared
            ? run_config_copy(0, run_config_assignments(&app->screen.compared->config))
            : (RunConfig){0};
    Document *document = document_open(app->screen.playlist.items[app->screen.position], error);
    const char *variant = app->screen.run->scenario->variant->name;
    if (document && document_variant(document, variant, error) == NO_VARIANT)
        variant = NULL;
    Assignments assignments = run_config_assignments(&app->screen.run->config);
    assignments.nvcc_flags = other.nvcc_flags = nvcc_flags;
    bool reloaded = replace_document(app, document, variant, assignments, error);
    app->assignments.nvcc_flags = reloaded ? nvcc_flags : app->assignments.nvcc_flags;
    Error ignored; /* the comparison just ends if its variant no longer exists */
    if (reloaded && *other_name.text)
        app_compare(app, document_variant(document, other_name.text, &ignored),
                    run_config_assignments(&other), &ignored);
    app->screen.step = MIN(app->screen.step, app->screen.document->steps.count - 1);
    run_config_free(&other);
    return reloaded;
}

bool app_change(App *app, int variant, Assignments assignments, Error *error) {
    Replay *run = open_run(app->screen.document, variant, assignments, error);
    if (!run)
        return false;
    replay_free(app->screen.run);
    app->screen.run = run;
    app->screen.trail_length = 0;
    return true;
}

bool app_compare(App *app, int variant, Assignments assignments, Error *error) {
    Replay *run = open_run(app->screen.document, variant, assignments, error);
    if (!run)
        return false;
    app_stop_comparing(app);
    app->screen.compared = run;
    app_find_ends(app);
    return true;
}

bool app_compare_launch(App *app, const LaunchRecord *launch, Error *error) {
    Document *document = document_open(launch->scenario, error);
    Replay *run = document ? open_run(document, BASE_VARIANT, (Assignments){0}, error) : NULL;
    if (!run) {
        document_free(document);
        return false;
    }
    app_stop_comparing(app);
    app->screen.compared = run;
    app->compared_document = document;
    return true;
}

void app_notify(App *app, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(app->screen.notice.text, sizeof app->screen.notice.text, format, arguments);
    va_end(arguments);
    app->screen.notice_is_error = false;
}

void app_complain(App *app, const Error *error) {
    app->screen.notice = error->line ? error_summary(error) : phrase("%s", error->message);
    app->screen.notice_is_error = true;
}

bool app_find_ends(App *app) {
    focus_leave(app->screen.run);
    return (app->screen.run->has_end || replay_seek(app->screen.run, NEVER, app->progress)) &&
           (!app->screen.compared || app->screen.compared->has_end ||
            replay_seek(app->screen.compared, NEVER, app->progress));
}

DataSelection app_data(const App *app) {
    return data_selection_of(app->screen.run, app->screen.sm, app->screen.warp, &app->screen);
}

void app_select_element(App *app, int64_t element) {
    const DataArray *array = app_data(app).array;
    app->screen.data.array = phrase("%s", array ? array->name : "");
    app->screen.data.element = element;
}

bool app_choose_array(App *app, Span name, Error *error) {
    int index = data_array_named(&app->screen.run->arrays, name, error);
    if (index >= 0)
        app->screen.data = (DataChoice){
            .array = phrase("%s", app->screen.run->arrays.items[index].name), .element = -1};
    return index >= 0;
}
