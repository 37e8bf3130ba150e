#include "grading/verdict.h"

#include <inttypes.h>
#include <math.h>

/* A ratio written out in decimals may differ from the computed one in its last bits. */
#define ROUNDING_SLACK 1e-13

bool expectations_need_no_clock(const Expectations *expectations, Error *error) {
    EACH (const Expectation, at, *expectations) {
        if (!at->metric.row->needs_clock)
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

/* An element of a narrow float type is compared with the bounds as rounded to that type. */
static bool holds(const Expectation *expectation, MetricValue value) {
    if (expectation->word)
        return strcmp(expectation->word, value.word) == 0;
    if (is_float(value.type) && value.type != F64)
        return value.number >= type_nearest_value(value.type, expectation->low.high) &&
               value.number <= type_nearest_value(value.type, expectation->high.high);
    DoubleDouble number = value.kind == VALUE_INTEGER
                              ? dd_from_integer(value.bits, value.number < 0)
                              : dd_from_double(value.number),
                 slack = dd_from_double(
                     value.number == floor(value.number) ? 0 : fabs(value.number) * ROUNDING_SLACK);
    return dd_is_at_most(expectation->low, dd_add(number, slack)) &&
           dd_is_at_most(dd_subtract(number, slack), expectation->high);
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

/* Compares the elements from `first` up to `end` with the expected `bytes`, or with the array's
 * `expect` formula if `bytes` is null. Stops after `most` differences. Returns their count, or -1
 * on an error. Of the differences, `found` takes the first `room`. */
static int64_t compare_array(const Array *array, const uint8_t *bytes, int64_t first, int64_t end,
                             int64_t most, WrongElement *found, int room, Error *error) {
    Type type = array->symbol->type;
    Number numbers[EXPR_BATCH];
    int64_t differing = 0;
    for (int64_t i = first; i < end && differing < most; i++) {
        int64_t place = (i - first) % EXPR_BATCH;
        if (!bytes && place == 0 &&
            !expr_evaluate(array->expect, i, (int)MIN(EXPR_BATCH, end - i), numbers, error))
            return -1;
        uint64_t expected = bytes
                                ? extend(type, array_element_bits(array->symbol, bytes, i))
                                : type_number_to_bits(type, numbers[place], array->expect->is_real);
        if (!is_close(array, expected, extend(type, array_bits(array, i))) && differing++ < room)
            found[differing - 1] = (WrongElement){.index = i, .expected = expected};
    }
    return differing;
}

static Verdict judge_array(const Array *array, const uint8_t *bytes, Span place, FILE *out,
                           Error *error) {
    enum { MOST_SHOWN = 3 };
    Type type = array->symbol->type;
    WrongElement shown[MOST_SHOWN];
    int64_t length = array->symbol->length,
            differing = compare_array(array, bytes, 0, length, length, shown, MOST_SHOWN, error);
    if (differing < 0)
        return VERDICT_BAD_INPUT;
    for (const WrongElement *wrong = shown; wrong < shown + MIN(differing, MOST_SHOWN); wrong++)
        print_failure(out, place, span_line(place),
                      phrase("array.%s[%" PRId64 "]", array->symbol->name, wrong->index).text,
                      type_bits_to_text(type, wrong->expected).text,
                      type_bits_to_text(type, extend(type, array_bits(array, wrong->index))).text);
    if (differing)
        fprintf(out, "%s of the %s of %s %s\n", phrase_number(differing).text,
                phrase_count(length, "element").text, array->symbol->name,
                differing == 1 ? "differs" : "differ");
    return differing ? VERDICT_FAILED : VERDICT_PASSED;
}

/* Whether the array must end as the model solution leaves it. That holds for the scenario's own
 * global arrays, which have the same indices in the model. */
static bool has_model(const Scenario *scenario, const Array *array) {
    return scenario->model && array->start && symbol_outlasts_launch(array->symbol);
}

static Verdict judge_arrays(const Scenario *scenario, FILE *out, Error *error) {
    Verdict verdict = VERDICT_PASSED;
    for (int i = 0; i < scenario->arrays.count && verdict != VERDICT_BAD_INPUT; i++) {
        const Array *array = &scenario->arrays.items[i];
        Verdict own = array->expect ? judge_array(array, NULL, array->expect->text, out, error)
                      : array->expect_file ? judge_array(array, array->expected,
                                                         array->expect_file->place, out, error)
                                           : VERDICT_PASSED;
        if (own == VERDICT_PASSED && has_model(scenario, array))
            own = judge_array(array, scenario->model->array_bytes[i], scenario->model->launch.place,
                              out, error);
        verdict = MAX(verdict, own);
    }
    return verdict;
}

bool expectations_know_array(const Scenario *scenario, const Array *array) {
    return array->expect || array->expect_file || has_model(scenario, array);
}

bool expectations_find_wrong(const Scenario *scenario, const Array *array, int64_t first,
                             int64_t end, WrongElement *wrong, Error *error) {
    const uint8_t *bytes = array->expect ? NULL
                           : array->expect_file
                               ? array->expected
                               : scenario->model->array_bytes[array - scenario->arrays.items];
    *wrong = (WrongElement){.index = -1};
    return compare_array(array, bytes, first, end, 1, wrong, 1, error) >= 0;
}

bool expectations_skip_arrays(const Scenario *scenario, const Results *results) {
    EACH (const Array, array, scenario->arrays)
        if (expectations_know_array(scenario, array))
            return results->totals.outcome != OUTCOME_FINISHED;
    return false;
}

Verdict expectations_judge(const Scenario *scenario, const Results *results, FILE *out,
                           Error *error) {
    Verdict verdict = VERDICT_PASSED;
    const char *outcome = OUTCOME_NAMES[results->totals.outcome];
    bool finished = results->totals.outcome == OUTCOME_FINISHED, outcome_is_expected = false;
    EACH (const Expectation, at, scenario->expectations) {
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
    if (outcome_is_expected && expectations_skip_arrays(scenario, results))
        fputs("the arrays were not checked, since the kernel did not finish\n", out);
    Verdict of_arrays = finished ? judge_arrays(scenario, out, error) : VERDICT_PASSED;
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
