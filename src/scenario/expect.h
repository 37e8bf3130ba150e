/* Reads the [expect] section: for each metric that it names, a word or a range of numbers.
 * grading/verdict.h holds a run against these. */
#pragma once

#include "base/double_double.h"
#include "launch/metrics.h"
#include "scenario/settings.h"

typedef struct {
    Metric metric;
    Span name; /* the key as it is written */
    Span text; /* the value as it is written */
    int line;
    const char *word;       /* that the metric must be, or null if the metric is a number */
    DoubleDouble low, high; /* the range of a number, with both ends */
} Expectation;

typedef LIST(Expectation) Expectations;

/* An expectation in a later layer replaces an earlier one of the same metric. */
Expectations expectations_build(ErrorContext *errors, const Layer *layers, int count,
                                const Launch *launch, const Names *params);
