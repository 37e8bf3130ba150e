#include "scenario/expect.h"

#include <inttypes.h>
#include <math.h>

/* A ratio written out in decimals may differ from the computed one in its last bits. */
#define ROUNDING_SLACK 1e-13L

static long double parse_number(ErrorContext *errors, Span text, const Names *params) {
    bool is_real = false;
    if (text.length && span_end(text)[-1] == '%')
        error_raise(errors, text, "ratios run from 0 to 1; a percentage goes only after '+-'");
    Number number = expr_number(errors, text, params, &is_real);
    return is_real ? (long double)number.real : (long double)number.integer;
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
        expectation->low = low.length ? parse_number(errors, low, params) : -INFINITY;
        expectation->high = high.length ? parse_number(errors, high, params) : INFINITY;
    } else {
        const char *sign = tolerance_sign(text);
        long double value = parse_number(errors, span_cut(&rest, sign), params), amount = 0;
        rest = span_trim(rest);
        bool relative = rest.length && span_end(rest)[-1] == '%';
        rest.length -= relative;
        if (rest.at)
            amount = parse_number(errors, rest, params) * (relative ? fabsl(value) / 100 : 1);
        expectation->low = value - amount;
        expectation->high = value + amount;
    }
    if (expectation->low > expectation->high)
        error_raise(errors, text, "no value lies in this range");
}

Expectations expectations_build(ErrorContext *errors, const Layer *layers, int count,
                                const Launch *launch, const Names *params) {
    Expectations all = {0};
    Names places = {0};
    for (const Layer *layer = layers; layer < layers + count; layer++) {
        EACH (const Setting, setting, *layer) {
            if (setting->section != SECTION_EXPECT)
                continue;
            Expectation one = {.metric = metric_parse(errors, setting->name, launch, params),
                               .name = setting->name,
                               .text = setting->value,
                               .line = setting->line};
            const char *const *words = metric_words(one.metric);
            if (words)
                one.word = words[names_choose_word(errors, one.text,
                                                   metric_name(one.metric, launch).text, words)];
            else
                parse_range(errors, &one, params);
            Span name = span_literal(
                span_string(errors->arena, span_literal(metric_name(one.metric, launch).text)));
            const Name *earlier = names_find(&places, name);
            if (!earlier)
                names_set(&places, errors->arena, name, all.count);
            /* NOLINTNEXTLINE(clang-analyzer-core.NullDereference): a known name has an item */
            *(earlier ? &all.items[earlier->value] : APPEND(errors->arena, all)) = one;
        }
    }
    return all;
}

bool expectations_need_no_clock(const Expectations *expectations, Error *error) {
    EACH (const Expectation, at, *expectations) {
        if (!metric_needs_clock(at->metric))
            continue;
        error_set(error, at->name,
                  "'%.*s' needs a clock, so it cannot be checked with --values-only",
                  QUOTE(at->name));
        return false;
    }
    return true;
}

void expectations_drop_speedup(Expectations *expectations) {
    int kept = 0;
    EACH (const Expectation, at, *expectations)
        if (strcmp(at->metric.row->name, "speedup") != 0)
            expectations->items[kept++] = *at;
    expectations->count = kept;
}

static bool holds(const Expectation *expectation, MetricValue value) {
    if (expectation->word)
        return strcmp(expectation->word, value.word) == 0;
    if (is_float(value.type) && value.type != F64)
        return value.number >= type_nearest_value(value.type, (double)expectation->low) &&
               value.number <= type_nearest_value(value.type, (double)expectation->high);
    long double slack =
        value.kind == VALUE_REAL && isfinite(value.number) && value.number != floorl(value.number)
            ? fabsl(value.number) * ROUNDING_SLACK
            : 0;
    return value.number + slack >= expectation->low && value.number - slack <= expectation->high;
}

static void print_failure(FILE *out, Span place, int line, const char *what, const char *expected,
                          const char *actual) {
    text_print(out, place.source->name);
    if (place.source->is_file)
        fprintf(out, ":%d", line);
    text_print(out, phrase(": %s: expected %s, actual %s", what, expected, actual).text);
    fputc('\n', out);
}

static bool is_close(const Array *array, uint64_t expected, uint64_t actual) {
    Type type = array->symbol->type;
    double wanted = type_bits_to_double(type, expected), got = type_bits_to_double(type, actual),
           slack = array->tolerance.absolute + array->tolerance.relative * fabs(wanted);
    return (is_float(type) ? wanted == got || (isnan(wanted) && isnan(got)) : expected == actual) ||
           (slack > 0 && isfinite(wanted) && fabs(got - wanted) <= slack);
}

/* Against those bytes, or else its formula. */
static Verdict judge_array(const Array *array, const uint8_t *bytes, Span place, FILE *out,
                           Error *error) {
    enum { MOST_SHOWN = 3 };
    Type type = array->symbol->type;
    Number numbers[EXPR_BATCH];
    int64_t length = array->symbol->length, differing = 0;
    for (int64_t i = 0; i < length; i++) {
        if (!bytes && i % EXPR_BATCH == 0 &&
            !expr_evaluate(array->expect, i, (int)MIN(EXPR_BATCH, length - i), numbers, error))
            return VERDICT_BAD_INPUT;
        uint64_t expected =
                     bytes ? extend(type, load_bits(bytes + i * type_bytes(type), type_bytes(type)))
                           : type_number_to_bits(type, numbers[i % EXPR_BATCH],
                                                 array->expect->is_real),
                 actual = extend(type, array_bits(array, i));
        if (!is_close(array, expected, actual) && differing++ < MOST_SHOWN)
            print_failure(out, place, span_line(place),
                          phrase("array.%s[%" PRId64 "]", array->symbol->name, i).text,
                          type_bits_to_text(type, expected).text,
                          type_bits_to_text(type, actual).text);
    }
    if (differing)
        fprintf(out, "%s of the %s of %s %s\n", phrase_number(differing).text,
                phrase_count(length, "element").text, array->symbol->name,
                differing == 1 ? "differs" : "differ");
    return differing ? VERDICT_FAILED : VERDICT_PASSED;
}

/* The scenario's own arrays come first, and are the same for the model. */
static bool has_model(const Results *results, const Array *array) {
    return results->model && array->start && symbol_outlasts_launch(array->symbol);
}

static Verdict judge_arrays(const Results *results, FILE *out, Error *error) {
    Verdict verdict = VERDICT_PASSED;
    for (int i = 0; i < results->arrays->count && verdict != VERDICT_BAD_INPUT; i++) {
        const Array *array = &results->arrays->items[i];
        Verdict own = array->expect ? judge_array(array, NULL, array->expect->text, out, error)
                      : array->expect_file ? judge_array(array, array->expected,
                                                         array->expect_file->place, out, error)
                                           : VERDICT_PASSED;
        if (own == VERDICT_PASSED && has_model(results, array))
            own = judge_array(array, results->model->arrays->items[i].bytes,
                              results->model->launch->place, out, error);
        verdict = MAX(verdict, own);
    }
    return verdict;
}

bool expectations_skip_arrays(const Results *results) {
    EACH (const Array, array, *results->arrays)
        if (array->expect || array->expect_file || has_model(results, array))
            return results->totals.outcome != OUTCOME_FINISHED;
    return false;
}

Verdict expectations_judge(const Expectations *expectations, const Results *results, FILE *out,
                           Error *error) {
    Verdict verdict = VERDICT_PASSED;
    const char *outcome = OUTCOME_NAMES[results->totals.outcome];
    bool finished = results->totals.outcome == OUTCOME_FINISHED, outcome_is_expected = false;
    EACH (const Expectation, at, *expectations) {
        MetricValue value = metric_value(at->metric, results);
        outcome_is_expected |= at->word == outcome;
        if (holds(at, value))
            continue;
        print_failure(out, at->name, at->line, metric_name(at->metric, results->launch).text,
                      phrase("%.*s", QUOTE(at->text)).text, metric_value_text(value).text);
        verdict = VERDICT_FAILED;
    }
    if (!finished && !outcome_is_expected) {
        text_print(out,
                   phrase("the kernel did not finish (%s): %s", outcome, results->message).text);
        fputc('\n', out);
        verdict = VERDICT_FAILED;
    }
    if (outcome_is_expected && expectations_skip_arrays(results))
        fputs("the arrays were not checked, since the kernel did not finish\n", out);
    Verdict of_arrays = finished ? judge_arrays(results, out, error) : VERDICT_PASSED;
    return MAX(verdict, of_arrays);
}

bool expectations_name_hazards(const Expectations *expectations) {
    EACH (const Expectation, expectation, *expectations)
        if (expectation->metric.row->needs_checker)
            return true;
    return false;
}

bool expectations_cover(const Expectations *expectations, HazardKind kind) {
    EACH (const Expectation, expectation, *expectations) {
        const MetricRow *row = expectation->metric.row;
        if (row->needs_checker &&
            (text_ends_with(row->name, ".total") || text_ends_with(row->name, HAZARD_NAMES[kind])))
            return true;
    }
    return false;
}
