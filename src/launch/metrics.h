/* The named results of a run: one table for the JSON report, [expect] and sweep. */
#pragma once

#include "base/expr.h"
#include "hazards/hazards.h"
#include "timing/rates.h"

typedef struct {
    enum { VALUE_INTEGER, VALUE_REAL, VALUE_WORD, VALUE_TRUTH, VALUE_NULL } kind;
    long double number; /* holds any 64-bit integer */
    const char *word;   /* of all that are no numbers */
    Type type;          /* of an array's element */
} MetricValue;

typedef struct Results {
    const Launch *launch;
    const uint8_t *const *arrays; /* the bytes of each of the kernel's symbols, or null */
    Totals totals;
    const LineCounts *lines; /* for each instruction */
    const char *message;     /* why the run did not finish */
    int stopped_at;          /* and at which instruction */
    Fault fault;
    Printed printed;
    bool has_clock; /* if not, only the values and the counts of work are known */
    bool is_estimated;
    int64_t ptx_instructions;    /* a measure of its work that needs no clock and no machine code */
    const Findings *findings;    /* null if nobody looked */
    const struct Results *model; /* or null */
} Results;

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
    bool needs_clock; /* only the timing engine knows it, so it is null in results with no clock */
    bool needs_checker;
} MetricRow;

/* Up to one with no name. */
extern const MetricRow METRIC_ROWS[];

typedef struct {
    const MetricRow *row;
    int member;    /* which state, unit or array */
    int64_t index; /* of an array's element */
} Metric;

/* `lines` has room for each instruction, or is null. */
Results results_from_sim(const Sim *sim, LineCounts *lines);
Metric metric_parse(ErrorContext *errors, Span name, const Launch *launch, const Names *params);
/* Steps through every metric of the report, from a zeroed one. */
bool metric_next(Metric *metric, const Launch *launch);
/* Whether it is about a scenario's arrays. */
bool metric_needs_arrays(Metric metric);

Phrase metric_name(Metric metric, const Launch *launch);
/* The words that the metric can be, or null if it is a number. */
const char *const *metric_words(Metric metric);
MetricValue metric_value(Metric metric, const Results *results);
Phrase metric_value_text(MetricValue value);
MetricValue metric_value_of_element(const Symbol *symbol, const uint8_t *bytes, int64_t index);
