/* The results of a launch, and their names as metrics, such as "cycles" and "l1.hit_rate". One
 * table of metrics serves the JSON report, [expect] and sweep. */
#pragma once

#include "advice/advice.h"
#include "base/expr.h"
#include "hazards/hazards.h"
#include "timing/rates.h"

typedef struct {
    enum { VALUE_INTEGER, VALUE_REAL, VALUE_WORD, VALUE_TRUTH, VALUE_NULL } kind;
    double number;
    uint64_t
        bits; /* of an integer, which `number` may round; it is signed if `number` is negative */
    const char *word; /* the text of a word, a truth value or null; otherwise a null pointer */
    Type type;        /* if it is an array's element; otherwise NO_TYPE */
} MetricValue;

typedef struct Results {
    const Launch *launch;
    const uint8_t *const *arrays; /* the bytes of each of the kernel's symbols, or null */
    Totals totals;
    const LineCounts *lines; /* for each instruction */
    const char *message;     /* why the run did not finish */
    int stopped_at;          /* the instruction at which it stopped then */
    Fault fault;
    Printed printed;
    bool has_clock; /* if not, only the values and the counts of work are known */
    bool is_estimated;
    int64_t ptx_instructions;    /* a measure of work that needs neither timing nor SASS */
    const Findings *findings;    /* null if the hazard checker did not run */
    const struct Results *model; /* of the task's model solution, for `speedup`; or null */
    AdviceList advice;           /* empty unless it was asked for, and the launch has finished */
} Results;

/* A row of the table names one metric, or a family such as "states.*" with a metric for each
 * member. */
typedef enum {
    METRIC_SINGLE,
    METRIC_PER_STATE,
    METRIC_PER_PIPE,
    METRIC_PER_ARRAY,
    METRIC_PER_ELEMENT
} MetricFamily;

typedef struct {
    const char *name; /* in a family, a member's name stands for the asterisk */
    MetricFamily family;
    bool needs_clock; /* only the timed engine knows it, so it is null in results with no clock */
    bool needs_checker;
} MetricRow;

/* Ends with a row that has no name. */
extern const MetricRow METRIC_ROWS[];

typedef struct {
    const MetricRow *row;
    int member;    /* which warp state, pipe or array */
    int64_t index; /* of an array's element */
} Metric;

/* The results of a timed run as it stands. `lines` is null, or has room for the counts of each
 * instruction. */
Results results_from_sim(const Sim *sim, LineCounts *lines);
/* `params` may be used in the index of a name such as "array.x[n - 1]". */
Metric metric_parse(ErrorContext *errors, Span name, const Launch *launch, const Names *params);
/* Steps through every metric of the report. Start with a zeroed `metric`. False after the last. */
bool metric_next(Metric *metric, const Launch *launch);
/* Whether the metric needs the `arrays` of the results. */
bool metric_needs_arrays(Metric metric);

Phrase metric_name(Metric metric, const Launch *launch);
/* The words that the metric can be, or null if it is a number. */
const char *const *metric_words(Metric metric);
MetricValue metric_value(Metric metric, const Results *results);
Phrase metric_value_text(MetricValue value);
MetricValue metric_value_of_element(const Symbol *symbol, const uint8_t *bytes, int64_t index);
