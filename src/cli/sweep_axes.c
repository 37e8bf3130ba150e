#include "cli/sweep_axes.h"

#include <inttypes.h>

static void limit_runs(ErrorContext *errors, int64_t runs, Span place) {
    if (runs > MAX_SWEEP_RUNS)
        error_raise(errors, place, "this sweep has more runs than the limit of %s",
                    phrase_number(MAX_SWEEP_RUNS).text);
}

static void add_value(ErrorContext *errors, Axis *axis, Span value, Span place) {
    limit_runs(errors, axis->values.count + 1, place);
    *APPEND(errors->arena, axis->values) = span_string(errors->arena, value);
}

/* range = first ".." last [":" step | ":x" factor] */
static void add_range(ErrorContext *errors, Axis *axis, Span range, const Names *params) {
    Span rest = range;
    int64_t value = expr_integer(errors, span_cut(&rest, ".."), params);
    int64_t last = expr_integer(errors, span_cut(&rest, ":"), params);
    bool multiplies = rest.length > 0 && *rest.at == 'x';
    int64_t step =
        rest.at ? expr_in_range(errors, span_between(rest, rest.at + multiplies, span_end(rest)),
                                params, "the step", 1 + multiplies, INT64_MAX)
                : 1;
    if (value > last)
        error_raise(errors, range, "this range is empty: write the smaller end first");
    if (multiplies && value < 1)
        error_raise(errors, range, "a range that multiplies starts at 1 or more");
    do
        add_value(errors, axis, span_literal(phrase("%" PRId64, value).text), range);
    while (!(multiplies ? __builtin_mul_overflow(value, step, &value)
                        : __builtin_add_overflow(value, step, &value)) &&
           value <= last);
}

Axes axes_parse(ErrorContext *errors, const char *const *operands, int count, const Names *params) {
    Axes axes = {.items = NEW(errors->arena, Axis, count), .count = count, .runs = 1};
    Names seen = {0};
    for (int i = 0; i < count; i++) {
        Span text = span_from_option(errors->arena, "sweep", operands[i]);
        Setting setting = setting_parse_assignment(errors, text);
        Axis *axis = &axes.items[i];
        axis->key = span_string(errors->arena, span_literal(setting_name(&setting).text));
        if (names_find(&seen, span_literal(axis->key)))
            error_raise(errors, text, "'%s' is given twice", axis->key);
        names_set(&seen, errors->arena, span_literal(axis->key), 0);
        for (Span rest = setting.value; rest.at;) {
            Span item = span_cut(&rest, ",");
            if (item.length == 0)
                error_raise(errors, item, "expected a value, a list a,b,c or a range 1..32");
            if (span_find(item, "..") && !span_find(item, "../"))
                add_range(errors, axis, item, params);
            else
                add_value(errors, axis, item, item);
        }
        limit_runs(errors, (int64_t)axes.runs * axis->values.count, text);
        axes.runs *= axis->values.count;
    }
    return axes;
}

const char *axis_value(const Axes *axes, int axis, int run) {
    for (int later = axes->count - 1; later > axis; later--)
        run /= axes->items[later].values.count;
    return axes->items[axis].values.items[run % axes->items[axis].values.count];
}
