#include "ui/app/element_search.h"

#include "debug/types.h"
#include "ui/app/display.h"
#include "ui/app/playback.h"
#include "ui/replay/wrong_elements.h"

#include <ctype.h>

/* Commas may group the digits, as the screen prints them. A number that is too large comes back as
 * one that no array has. */
static bool read_index(Span text, int64_t *index) {
    *index = 0;
    for (const char *at = text.at; at < span_end(text); at++) {
        if (isdigit((unsigned char)*at))
            *index = MIN(*index * 10 + (*at - '0'), (int64_t)bit(56));
        else if (*at != ',' || span_end(text) - at < 4 || (span_end(text) - at) % 4)
            return false;
    }
    return text.length > 0;
}

/* Returns how many indices in brackets there are, or 0 for a bad text. */
static int read_subscripts(Span rest, int64_t indices[2]) {
    int count = 0;
    for (; (rest = span_trim(rest)).length; count++) {
        if (count == 2 || *rest.at != '[')
            return 0;
        rest = span_between(rest, rest.at + 1, span_end(rest));
        if (!read_index(span_cut(&rest, "]"), &indices[count]) || !rest.at)
            return 0;
    }
    return count;
}

static const char *end_of_name(Span text) {
    const char *at = text.at;
    while (at < span_end(text) && (isalnum((unsigned char)*at) || *at == '_' || *at == ':'))
        at++;
    return at;
}

/* The offset of the part of a value that a path such as "[5].to" leads to, or -1. */
static int64_t offset_of_path(const DebugType *type, Span path) {
    int64_t offset = 0, index = 0;
    while ((path = span_trim(path)).length) {
        char sign = *path.at;
        path = span_between(path, path.at + 1, span_end(path));
        if (sign == '.') {
            DebugMember member =
                debug_type_member(type, span_between(path, path.at, end_of_name(path)));
            path = span_between(path, end_of_name(path), span_end(path));
            offset += member.offset;
            type = member.type;
        } else if (sign == '[' && type->kind == DEBUG_ARRAY &&
                   read_index(span_cut(&path, "]"), &index) && path.at && index < type->length) {
            type = type->target;
            offset += index * type->bytes;
        } else {
            type = NULL;
        }
        if (!type)
            return -1;
    }
    return offset;
}

/* The cells of a structure are not its elements, and the grid has only two dimensions. */
static bool needs_path(const DataArray *array, int subscripts) {
    const DebugType *type = &array->source.declared;
    return type->kind && (debug_type_innermost(type)->kind == DEBUG_STRUCT || subscripts == 0);
}

static bool choose_by_path(App *app, const DataArray *array, Span path, Error *error) {
    int64_t offset = offset_of_path(&array->source.declared, path);
    if (offset >= 0)
        app_select_element(app, offset / type_bytes(array->type));
    else
        error_set(error, (Span){0}, "%s has no part %.*s: it is %s, and starts with %s",
                  array->name, QUOTE(path), data_array_type_text(array).text,
                  data_array_element_name(array, 0).text);
    return offset >= 0;
}

static bool choose_element(App *app, Span text, Error *error) {
    text = span_trim(text);
    const char *bracket =
        text.length && !isdigit((unsigned char)*text.at) ? end_of_name(text) : NULL;
    Span name = span_between(text, text.at, bracket ? bracket : text.at);
    int64_t at[2] = {0};
    int count = bracket ? read_subscripts(span_between(text, bracket, span_end(text)), at)
                        : read_index(span_trim(text), at);
    DataSelection data = app_data(app);
    if (name.length && !(data.array && span_equals(name, data.array->name)) &&
        !app_choose_array(app, name, error))
        return false;
    data = app_data(app);
    if (!data.array) {
        error_set(error, (Span){0}, "this kernel has no arrays");
    } else if (bracket == span_end(text)) {
        app_select_element(app, 0);
        return true;
    } else if (bracket && needs_path(data.array, count)) {
        return choose_by_path(app, data.array, span_between(text, bracket, span_end(text)), error);
    } else if (count == 0) {
        error_set(error, (Span){0},
                  "'%.*s' is not an element; write it as 1189, [37][5] or %s[1189]", QUOTE(text),
                  data.array->name);
    } else if (count == 2 && !data.has_rows) {
        error_set(error, (Span){0},
                  "the width of the rows of %s is not known; W or --columns gives it",
                  data.array->name);
    } else if (count == 1 && at[0] >= data.array->length) {
        error_set(error, (Span){0}, "there is no element %.*s: %s has %s", QUOTE(text),
                  data.array->name, phrase_count(data.array->length, "element").text);
    } else if (count == 2 && (at[1] >= data.columns ||
                              at[0] >= divide_up(data.array->length - at[1], data.columns))) {
        error_set(error, (Span){0}, "there is no element %.*s: %s has %s of %s", QUOTE(text),
                  data.array->name,
                  phrase_count(divide_up(data.array->length, data.columns), "row").text,
                  phrase_number(data.columns).text);
    } else {
        app_select_element(app, count == 2 ? at[0] * data.columns + at[1] : at[0]);
        return true;
    }
    return false;
}

bool app_choose_element(App *app, Span text, Error *error) {
    DataChoice before = app->screen.data;
    if (choose_element(app, text, error))
        return true;
    app->screen.data = before;
    return false;
}

/* Looks at the shown array after its selected element, then at the other arrays, and last at the
 * start of the shown array. */
static void select_next_wrong(App *app) {
    const Replay *run = app->screen.run;
    DataSelection data = app_data(app);
    for (int turn = 0; turn <= run->arrays.count; turn++) {
        const DataArray *array =
            &run->arrays.items[(data.array - run->arrays.items + turn) % run->arrays.count];
        const Array *own = wrong_elements_array(run, array);
        if (!own)
            continue;
        int size = type_bytes(own->symbol->type);
        int64_t first =
            turn ? 0
                 : (int64_t)(data_array_element(array, app->screen.data.element + 1).address -
                             array->address) /
                       size;
        WrongElement wrong;
        Error error;
        if (!expectations_find_wrong(run->scenario, own, first, own->symbol->length, &wrong,
                                     &error)) {
            app_complain(app, &error);
            return;
        }
        if (wrong.index >= 0) {
            app->screen.data = (DataChoice){
                .array = phrase("%s", array->name),
                .columns = array == data.array ? app->screen.data.columns : 0,
                .element = data_array_index(array, array->address + wrong.index * size)};
            return;
        }
    }
    app_notify(app, "Every element has the value that the scenario expects.");
}

void app_go_to_wrong_element(App *app) {
    const Replay *run = app->screen.run;
    bool expects = false;
    EACH (const DataArray, array, run->arrays)
        expects |= wrong_elements_array(run, array) != NULL;
    if (!expects) {
        app_notify(app,
                   "No array has expected values. If you know a wrong element, e takes its index.");
        return;
    }
    if (sim_outcome(run->sim) == OUTCOME_RUNNING) {
        app_go_to_end(app);
        app_sync_runs(app);
        app->screen.data.element = -1;
    }
    app->screen.view = VIEW_DATA;
    if (sim_outcome(run->sim) == OUTCOME_FINISHED)
        select_next_wrong(app);
}
