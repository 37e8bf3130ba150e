#include "ui/web/place.h"

#include "cli/app_setup.h"
#include "report/json.h"
#include "ui/app/run_changes.h"

#include <stdlib.h>

/* Other options could name a file or a command, so an address cannot give them. */
static const struct {
    const char *name;
    Option option;
    bool is_of_run; /* it chooses the run, and so comes before the knobs */
} PARTS[] = {{"step", OPTION_STEP, true},        {"variant", OPTION_VARIANT, true},
             {"compare", OPTION_COMPARE, false}, {"view", OPTION_VIEW, false},
             {"cycle", OPTION_CYCLE, false},     {"sm", OPTION_SM, false},
             {"warp", OPTION_WARP, false},       {"zoom", OPTION_ZOOM, false},
             {"array", OPTION_ARRAY, false},     {"columns", OPTION_COLUMNS, false},
             {"line", OPTION_LINE, false},       {"instructions", OPTION_INSTRUCTIONS, false}};

static void add(json_t *place, const char *name, const char *value) {
    json_array_append_new(place, json_pack("[so]", name, json_of_text(value)));
}

static void add_unless_zero(json_t *place, const char *name, int64_t value) {
    if (value)
        add(place, name, phrase("%lld", (long long)value).text);
}

static void add_runs(json_t *place, const ScreenState *screen, const LectureStep *step) {
    const RunConfig *config = &screen->run->config;
    if (config->variant != (step ? step->variant : BASE_VARIANT))
        add(place, "variant", screen->run->scenario->variant->name);
    for (int i = 0; i < config->count; i++)
        add(place, "set", config->assignments[i]);
    const Replay *compared = screen->compared;
    if (compared && compared->config.count < config->count)
        add(place, "before", "");
    else if ((compared ? compared->config.variant : NO_VARIANT) !=
             (step ? step->compare : NO_VARIANT))
        add(place, "compare", compared ? compared->scenario->variant->name : "none");
}

json_t *place_of(const App *app) {
    const ScreenState *screen = &app->screen;
    const LectureStep *step =
        screen->step < 0 ? NULL : &screen->document->steps.items[screen->step];
    json_t *place = json_array();
    if (step)
        add(place, "step", step->name);
    add_runs(place, screen, step);
    if (screen->animating || (screen_speaking_step(screen) && json_array_size(place) == 1))
        return place;
    add(place, "view", VIEW_NAMES[screen->view]);
    add(place, "cycle", phrase("%lld", (long long)screen->cycle).text);
    add(place, "sm", phrase("%d", screen->sm).text);
    add(place, "warp", phrase("%d", screen->warp).text);
    add_unless_zero(place, "lane", screen->follows_thread ? screen->lane : 0);
    add_unless_zero(place, "line", screen->line);
    add_unless_zero(place, "columns", screen->data.columns);
    add_unless_zero(place, "element", screen->data.element + 1);
    add_unless_zero(place, "instructions", screen->detail != DETAIL_SOURCE);
    if (*screen->data.array.text)
        add(place, "array", screen->data.array.text);
    if (screen->zoom != 1)
        add(place, "zoom",
            screen->zoom == ZOOM_FIT ? "fit" : phrase("%lld", (long long)screen->zoom).text);
    return place;
}

/* The value of pair `index` if it has that name, and otherwise null. */
static const char *value_at(const json_t *place, size_t index, const char *name) {
    const char *own = NULL, *value = NULL;
    json_unpack(json_array_get(place, index), "[ss]", &own, &value);
    return own && strcmp(own, name) == 0 ? value : NULL;
}

static const char *value_of(const json_t *place, const char *name) {
    for (size_t i = 0; i < json_array_size(place); i++)
        if (value_at(place, i, name))
            return value_at(place, i, name);
    return NULL;
}

static void apply_options(App *app, const json_t *place, bool are_of_run) {
    Options options = {.command = COMMAND_watch};
    bool has_any = are_of_run;
    for (size_t i = 0; i < COUNT(PARTS); i++) {
        const char *value = value_of(place, PARTS[i].name);
        if (value && PARTS[i].is_of_run == are_of_run) {
            *APPEND(&app->arena, options.given[PARTS[i].option]) = value;
            has_any = true;
        }
    }
    Error error;
    if (has_any && !app_setup_seek(app, &options, &error))
        app_complain(app, &error);
}

void place_return(App *app, const json_t *place) {
    apply_options(app, place, true);
    for (size_t i = 0; i < json_array_size(place); i++)
        if (value_at(place, i, "set"))
            app_apply_assignment(app, value_at(place, i, "set"));
    if (value_of(place, "before")) {
        app_stop_comparing(app);
        app_toggle_comparing(app);
    }
    apply_options(app, place, false);
    const char *lane = value_of(place, "lane"), *element = value_of(place, "element");
    if (lane) {
        app->screen.lane =
            (int)CLAMP(strtoll(lane, NULL, 10), 0, app->screen.run->launch->gpu->warp_size - 1);
        app->screen.follows_thread = true;
    }
    const DataArray *array = element ? app_data(app).array : NULL;
    if (array)
        app_select_element(app, CLAMP(strtoll(element, NULL, 10), 1, array->length) - 1);
}
