#include "scenario/expect.h"

#include "scenario/array_sections.h"

#include <math.h>

static DoubleDouble parse_number(ErrorContext *errors, Span text, const Names *params) {
    if (text.length && span_end(text)[-1] == '%')
        error_raise(errors, text, "ratios run from 0 to 1; a percentage goes only after '+-'");
    bool is_real = false;
    Number number = expr_number(errors, text, params, &is_real);
    return is_real ? dd_from_double(number.real) : dd_from_integer(number.integer, true);
}

/* Dividing last keeps 10% of 30 exact. */
static double percent_of(double percent, double whole) {
    return isfinite(percent * whole) ? percent * whole / 100 : whole / 100 * percent;
}

/* range = value | [low] ".." [high] | value "+-" amount ["%"] */
static void parse_range(ErrorContext *errors, Expectation *expectation, const Names *params) {
    Span text = expectation->text, rest = text;
    if (text.length && strchr("<>", *text.at))
        error_raise(errors, text, "a bound is written as a range, as in '.. 100' or '100 ..'");
    if (span_find(text, "..")) {
        Span low = span_cut(&rest, ".."), high = span_trim(rest);
        if (!low.length && !high.length)
            error_raise(errors, text, "a range needs at least one end");
        expectation->low =
            low.length ? parse_number(errors, low, params) : dd_from_double(-INFINITY);
        expectation->high =
            high.length ? parse_number(errors, high, params) : dd_from_double(INFINITY);
    } else {
        const char *sign = tolerance_sign(text);
        DoubleDouble value = parse_number(errors, span_cut(&rest, sign), params), amount = {0};
        rest = span_trim(rest);
        bool relative = rest.length && span_end(rest)[-1] == '%';
        rest.length -= relative;
        if (rest.at)
            amount = parse_number(errors, rest, params);
        if (relative)
            amount = dd_from_double(percent_of(amount.high, fabs(value.high)));
        expectation->low = dd_subtract(value, amount);
        expectation->high = dd_add(value, amount);
    }
    if (!dd_is_at_most(expectation->low, expectation->high))
        error_raise(errors, text, "no value lies in this range");
}

Expectations expectations_build(ErrorContext *errors, const Layer *layers, int count,
                                const Launch *launch, const Names *params) {
    Expectations all = {0};
    Names indices = {0};
    for (const Layer *layer = layers; layer < layers + count; layer++) {
        EACH (const Setting, setting, *layer) {
            if (setting->section != SECTION_EXPECT)
                continue;
            Expectation expectation = {.metric =
                                           metric_parse(errors, setting->name, launch, params),
                                       .name = setting->name,
                                       .text = setting->value,
                                       .line = setting->line};
            const char *const *words = metric_words(expectation.metric);
            if (words)
                expectation.word = words[names_choose_word(
                    errors, expectation.text, metric_name(expectation.metric, launch).text, words)];
            else
                parse_range(errors, &expectation, params);
            Span name = span_literal(span_string(
                errors->arena, span_literal(metric_name(expectation.metric, launch).text)));
            const Name *earlier = names_find(&indices, name);
            if (!earlier)
                names_set(&indices, errors->arena, name, all.count);
            /* NOLINTNEXTLINE(clang-analyzer-core.NullDereference): a known name has an item */
            *(earlier ? &all.items[earlier->value] : APPEND(errors->arena, all)) = expectation;
        }
    }
    return all;
}
