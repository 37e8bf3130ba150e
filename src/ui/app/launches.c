#include "ui/app/launches.h"

#include "report/summary.h"
#include "ui/app/hazard_search.h"
#include "ui/app/playback.h"
#include "ui/state/program_rows.h"
#include "ui/state/time_change.h"

static const LaunchRecord *launch_at(const Program *program, int index) {
    return &program->launches.items[index];
}

void app_show_launches(App *app) {
    app_stop_comparing(app);
    app_go_to(app, app->screen.cycle);
    app->screen.view = VIEW_PROGRAM;
}

void app_choose_row(App *app, int row) {
    app_choose_launch(app, program_rows_launch(app->screen.program, row));
    app->screen.choice.row = row;
}

static bool has_launch(App *app) {
    if (app->screen.choice.launch < 0) {
        app_notify(app, "The program has no launch that can be opened.");
        return false;
    }
    return true;
}

/* Returns false, with a notice, unless the chosen launch can be opened after that. */
static bool keep_chosen_launch(App *app) {
    Program *program = app->screen.program;
    const LaunchRecord *launch = launch_at(program, app->screen.choice.launch);
    Error error;
    if (launch->is_saved || program->execution.settings.wanted_launch == launch->number)
        return true;
    program->execution.settings.wanted_launch = launch->number;
    if (app_keep_other_launches(app, &error))
        return has_launch(app);
    program->execution.settings.wanted_launch = 0;
    app_complain(app, &error);
    return false;
}

bool app_open_launch(App *app) {
    ScreenState *screen = &app->screen;
    Error error;
    if (!has_launch(app) || !keep_chosen_launch(app))
        return false;
    if (screen->run && screen->position == screen->choice.launch) {
        screen->view = screen->run->whole.is_saved ? VIEW_PROFILE : VIEW_SM;
    } else if (!app_open(app, screen->choice.launch, NULL, &error)) {
        app_complain(app, &error);
        return false;
    }
    return true;
}

bool app_open_results(App *app) {
    app_choose_launch(app, app->screen.program->launches.count - 1);
    if (!app_open_launch(app))
        return false;
    app->screen.view = VIEW_DATA;
    app_go_to_end(app);
    return true;
}

void app_open_row(App *app) {
    const Program *program = app->screen.program;
    const ProgramProblem *row = program_rows_get(program, app->screen.choice.row).problem;
    if (program_rows_launch(program, app->screen.choice.row) < 0) {
        if (row && !row->is_hazard && app_open_results(app))
            app_notify(app,
                       "This is the end of the last launch. Press e, and type a wrong element.");
        return;
    }
    /* Opening a launch may replace the program, and its rows with it. */
    bool is_hazard = row && row->is_hazard;
    const char *message = row ? arena_format(&app->arena, "%s", row->message) : NULL;
    if (!app_open_launch(app) || !message)
        return;
    if (is_hazard) {
        app_go_to_hazard_saying(app, message);
    } else {
        app->screen.view = VIEW_CODE;
        app_go_to_end(app);
    }
}

void app_mark_launch(App *app) {
    ProgramChoice *choice = &app->screen.choice;
    if (!app->screen.program || !has_launch(app))
        return;
    choice->marked = choice->marked == choice->launch ? -1 : choice->launch;
    if (choice->marked >= 0)
        app_notify(app, "Launch %s is marked. Choose another launch, and c compares the two.",
                   phrase_number(launch_at(app->screen.program, choice->marked)->number).text);
    else
        app_notify(app, "No launch is marked.");
}

static Phrase name_of(const LaunchRecord *launch) {
    enum { WIDEST_NAME = 24 };
    return phrase("%s: %s", phrase_number(launch->number).text,
                  summary_short_name(launch->kernel, WIDEST_NAME).text);
}

/* A kernel that was renamed is compared with the launch that stood in its place. */
static int earlier_launch(const ScreenState *screen) {
    if (!screen->earlier)
        return -1;
    int found = program_find_counterpart(screen->earlier, screen->program, screen->choice.launch);
    return found >= 0 ? found : MIN(screen->choice.launch, screen->earlier->launches.count - 1);
}

void app_compare_launches(App *app) {
    ScreenState *screen = &app->screen;
    if (!has_launch(app))
        return;
    int marked = screen->choice.marked;
    if (!keep_chosen_launch(app))
        return;
    screen->choice.marked = MIN(marked, screen->program->launches.count - 1);
    bool uses_mark = screen->choice.marked >= 0 && screen->choice.marked != screen->choice.launch;
    int index = uses_mark ? screen->choice.marked : earlier_launch(screen);
    if (index < 0) {
        screen->choice.marked = -1;
        app_mark_launch(app);
        return;
    }
    const LaunchRecord *other = launch_at(uses_mark ? screen->program : screen->earlier, index),
                       *own = launch_at(screen->program, screen->choice.launch);
    Error error;
    if (!app_open_launch(app))
        return;
    if (!app_compare_launch(app, other, &error)) {
        app_complain(app, &error);
        return;
    }
    screen->launch_labels[0] =
        phrase(uses_mark ? "Launch %s" : "Before, launch %s", name_of(other).text);
    screen->launch_labels[1] =
        phrase(uses_mark ? "Launch %s" : "Now, launch %s", name_of(own).text);
    screen->view = VIEW_PROFILE;
    app_go_to(app, 0);
}

void app_tell_rerun(App *app) {
    const ScreenState *screen = &app->screen;
    int index = screen->run ? earlier_launch(screen) : -1;
    double before = index < 0 ? screen->earlier->kernels.microseconds
                              : launch_at(screen->earlier, index)->microseconds,
           now = index < 0 ? screen->program->kernels.microseconds
                           : launch_at(screen->program, screen->position)->microseconds;
    app_notify(app,
               "Compiled and run again. %s %s in place of %s: %s. c compares the two profiles.",
               index < 0 ? "All kernels take" : "This launch takes", summary_time(now).text,
               summary_time(before).text, time_change_text(before, now).text);
}
